; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @plain.lanes(
; CHECK: store <8 x i32>
define ptx_kernel void @plain(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %column = and i32 %x, 7
  %cell = getelementptr i32, ptr %p, i32 %column
  store i32 %x, ptr %cell
  ret void
}

; CHECK-LABEL: @watched.lanes(
; CHECK-NOT: store {{.*}}<8 x i32>
define ptx_kernel void @watched(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %column = and i32 %x, 7
  %cell = getelementptr i32, ptr %p, i32 %column
  store volatile i32 %x, ptr %cell
  ret void
}

declare i32 @__cuferry_thread_index(i32)
