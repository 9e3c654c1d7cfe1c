; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: @unused
define void @unused() {
  ret void
}

; CHECK: define internal void @used(
define void @used() {
  ret void
}

; CHECK: define ptx_kernel void @kernel(
define ptx_kernel void @kernel() {
  call void @used()
  ret void
}

; CHECK: !"cuferry.whole-program"
