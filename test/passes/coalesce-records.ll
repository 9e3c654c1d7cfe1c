; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @whole.lanes(
; CHECK: store <32 x i32>
define ptx_kernel void @whole(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %i = zext i32 %x to i64
  %first = getelementptr [2 x i32], ptr %p, i64 %i
  %second = getelementptr i32, ptr %first, i64 1
  store i32 1, ptr %first
  store i32 %x, ptr %second
  ret void
}

; CHECK-LABEL: @one_field.lanes(
; CHECK-NOT: store <32 x i32>
define ptx_kernel void @one_field(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %i = zext i32 %x to i64
  %first = getelementptr [2 x i32], ptr %p, i64 %i
  store i32 %x, ptr %first
  ret void
}

declare i32 @__cuferry_thread_index(i32)
