; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @k.lanes(
; CHECK: [[NEXT:%.*]] = getelementptr i8, ptr %first, i64 4
; CHECK: store i32 2, ptr [[NEXT]]
; CHECK: store i32 3, ptr %third
define ptx_kernel void @k(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %after = add nsw i32 %x, 1
  %wrapping = add i32 %x, 2
  %first = getelementptr i32, ptr %p, i32 %x
  %second = getelementptr i32, ptr %p, i32 %after
  %third = getelementptr i32, ptr %p, i32 %wrapping
  store i32 1, ptr %first
  call void @__cuferry_barrier(i32 0, i32 0)
  store i32 2, ptr %second
  store i32 3, ptr %third
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare void @__cuferry_barrier(i32, i32)
