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

; CHECK-LABEL: @streamed.lanes(
; CHECK: getelementptr i8, ptr {{.*}}, i64 4096
; CHECK-NEXT: call void @llvm.prefetch
define ptx_kernel void @streamed(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %block = call i32 @__cuferry_block_index(i32 0)
  %first = mul i32 %block, 256
  %n = add i32 %first, %x
  %i = zext i32 %n to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 %x, ptr %cell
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
declare i32 @__cuferry_block_index(i32)
