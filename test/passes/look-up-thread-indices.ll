; run: annotate-primitives pack-parameters vectorise variant-spanning-rows
target triple = "nvptx64-nvidia-cuda"

; The variant for rows of whole warps still reads the index from its gang.
; CHECK-LABEL: @k.lanes(
; CHECK: @__cuferry_thread_index(i32 1)
; CHECK-LABEL: @k.lanes{{[0-9]+}}(
; CHECK-NOT: @__cuferry_thread_index
; CHECK: call i32 @cpu.lane()
; CHECK: @__cuferry_shuffle
define ptx_kernel void @k() {
  %y = call i32 @__cuferry_thread_index(i32 1)
  call i32 @__cuferry_shuffle(i64 -1, i32 %y, i32 0)
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_shuffle(i64, i32, i32)
