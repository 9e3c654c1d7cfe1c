; run: annotate-primitives pack-parameters
target triple = "nvptx64-nvidia-cuda"

; CHECK: define dso_local void @plain.lanes(
; CHECK-NOT: .lanes(
define ptx_kernel void @plain() {
  ret void
}

define void @recursive() {
  call void @__cuferry_barrier(i32 0, i32 0)
  call void @recursive()
  ret void
}

define ptx_kernel void @waits_in_a_call() {
  call void @recursive()
  ret void
}

declare void @__cuferry_barrier(i32, i32)
