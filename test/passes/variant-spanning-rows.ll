; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK: fired variant-spanning-rows: rows_and_warps
; CHECK-NOT: fired variant-spanning-rows
define ptx_kernel void @rows_and_warps() {
  %y = call i32 @__cuferry_thread_index(i32 1)
  call i32 @__cuferry_shuffle(i64 -1, i32 %y, i32 0)
  ret void
}

define ptx_kernel void @rows_alone() {
  %y = call i32 @__cuferry_thread_index(i32 1)
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_shuffle(i64, i32, i32)
