; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes privatise-atomics
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @words.lanes(
; CHECK: load <16 x i32>
define ptx_kernel void @words(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %i = zext i32 %x to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  atomicrmw add ptr %cell, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @two_types.lanes(
; CHECK-NOT: load <16 x i32>
define ptx_kernel void @two_types(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %i = zext i32 %x to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  atomicrmw add ptr %cell, i32 1 monotonic
  atomicrmw fadd ptr %cell, float 1.0 monotonic
  ret void
}

declare i32 @__cuferry_thread_index(i32)
