; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @whole_rows.lanes(
; CHECK: [[FLAT:%.*]] = zext i32 %x to i64
; CHECK: mul i64 [[FLAT]], 4
define ptx_kernel void @whole_rows(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %row = udiv i32 %x, 18
  %column = urem i32 %x, 18
  %cell = getelementptr [18 x i32], ptr %p, i32 %row, i32 %column
  store i32 1, ptr %cell
  ret void
}

; CHECK-LABEL: @padded_rows.lanes(
; CHECK: store i32 1, ptr %cell
define ptx_kernel void @padded_rows(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %row = udiv i32 %x, 18
  %column = urem i32 %x, 18
  %cell = getelementptr [19 x i32], ptr %p, i32 %row, i32 %column
  store i32 1, ptr %cell
  ret void
}

declare i32 @__cuferry_thread_index(i32)
