; run: --max-threads-per-block=256
target triple = "nvptx64-nvidia-cuda"

; CHECK: call range(i32 0, 256) i32 @__cuferry_thread_index
; CHECK: call range(i32 1, 257) i32 @__cuferry_block_size
; CHECK: call i32 @__cuferry_static_shared_size
define void @f() {
  %x = call i32 @__cuferry_thread_index(i32 0)
  call i32 @__cuferry_block_size(i32 0)
  call i32 @__cuferry_static_shared_size()
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_block_size(i32)
declare i32 @__cuferry_static_shared_size()
