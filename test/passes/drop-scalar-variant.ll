; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: define dso_local void @any_shape(
define ptx_kernel void @any_shape() {
  ret void
}

; Rows that are not whole warps still need it.
; CHECK: define dso_local void @whole_warps(
define ptx_kernel void @whole_warps() {
  call i32 @__cuferry_shuffle(i64 -1, i32 0, i32 0)
  ret void
}

declare i32 @__cuferry_shuffle(i64, i32, i32)
