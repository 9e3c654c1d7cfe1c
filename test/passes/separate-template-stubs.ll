; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @template = weak_odr alias void (), ptr @template.local
; CHECK: define internal void @template.local(
define linkonce_odr void @template() {
  ret void
}

; CHECK: define void @plain(
define void @plain() {
  call void @__cudaRegisterFunction(ptr null, ptr @template)
  call void @__cudaRegisterFunction(ptr null, ptr @plain)
  ret void
}

declare void @__cudaRegisterFunction(ptr, ptr)
