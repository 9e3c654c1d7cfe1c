; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: @unused
define internal void @unused() {
  ret void
}

; CHECK: define internal void @used(
define internal void @used() {
  ret void
}

define ptx_kernel void @k() {
  call void @used()
  ret void
}
