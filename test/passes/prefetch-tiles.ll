; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [32 x i32] undef

; CHECK-LABEL: @tiled.lanes(
; CHECK: call void @llvm.prefetch
define ptx_kernel void @tiled(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %y = call i32 @__cuferry_thread_index(i32 1)
  %i = zext i32 %x to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 %y, ptr %cell
  store i32 %y, ptr addrspace(3) @tile
  ret void
}

; CHECK-LABEL: @untiled.lanes(
; CHECK-NOT: call void @llvm.prefetch
define ptx_kernel void @untiled(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %y = call i32 @__cuferry_thread_index(i32 1)
  %i = zext i32 %x to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 %y, ptr %cell
  ret void
}

declare i32 @__cuferry_thread_index(i32)
