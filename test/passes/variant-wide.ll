; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK: fired variant-wide: barriers
; CHECK-NOT: fired variant-wide
define ptx_kernel void @barriers() {
  call void @__cuferry_barrier(i32 0, i32 0)
  ret void
}

define ptx_kernel void @barriers_and_warps() {
  call void @__cuferry_barrier(i32 0, i32 0)
  call i32 @__cuferry_shuffle(i64 -1, i32 0, i32 0)
  ret void
}

declare i32 @__cuferry_shuffle(i64, i32, i32)
declare void @__cuferry_barrier(i32, i32)
