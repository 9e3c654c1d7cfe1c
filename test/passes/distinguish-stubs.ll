; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK: [[ONE:@__cuferry_stub[.0-9]*]] = internal externally_initialized global i8 0
; CHECK: [[OTHER:@__cuferry_stub[.0-9]+]] = internal externally_initialized global i8 0
; CHECK-DAG: load volatile i8, ptr [[ONE]],
; CHECK-DAG: load volatile i8, ptr [[OTHER]],
define void @first() {
  ret void
}

define void @second() {
  ret void
}

; CHECK-LABEL: define void @register(
; CHECK-NOT: load
define void @register() {
  call void @__cudaRegisterFunction(ptr null, ptr @first)
  call void @__cudaRegisterFunction(ptr null, ptr @second)
  ret void
}

declare void @__cudaRegisterFunction(ptr, ptr)
