; run: annotate-primitives pack-parameters
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @by_place(
; CHECK: %partial = add i32
; CHECK-NOT: fired merge-blocks: {{by_block|by_thread|with_barrier}}
; CHECK: fired merge-blocks: by_place
; CHECK-NOT: fired merge-blocks
define ptx_kernel void @by_place(ptr %p, i32 %n) {
  %block = call i32 @__cuferry_block_index(i32 0)
  %size = call i32 @__cuferry_block_size(i32 0)
  %thread = call i32 @__cuferry_thread_index(i32 0)
  %first = mul i32 %block, %size
  %partial = add nsw i32 %thread, %n
  %place = add i32 %first, %partial
  store i32 %place, ptr %p
  ret void
}

define ptx_kernel void @by_block(ptr %p) {
  %block = call i32 @__cuferry_block_index(i32 0)
  %size = call i32 @__cuferry_block_size(i32 0)
  %first = mul i32 %block, %size
  store i32 %first, ptr %p
  ret void
}

define ptx_kernel void @by_thread(ptr %p) {
  %thread = call i32 @__cuferry_thread_index(i32 0)
  store i32 %thread, ptr %p
  ret void
}

define ptx_kernel void @with_barrier() {
  call void @__cuferry_barrier(i32 0, i32 0)
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_block_index(i32)
declare i32 @__cuferry_block_size(i32)
declare void @__cuferry_barrier(i32, i32)
