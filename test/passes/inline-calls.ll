; run:
target triple = "nvptx64-nvidia-cuda"

define internal void @small(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}

define internal void @rare(ptr %p) cold noinline {
  store i32 2, ptr %p
  ret void
}

define internal void @recursive(ptr %p) {
  call void @recursive(ptr %p)
  ret void
}

; CHECK-LABEL: @k(
; CHECK-NEXT: store i32 1
; CHECK-NEXT: call void @rare
; CHECK-NEXT: call void @recursive
define ptx_kernel void @k(ptr %p) {
  call void @small(ptr %p)
  call void @rare(ptr %p)
  call void @recursive(ptr %p)
  ret void
}
