; run: annotate-primitives pack-parameters vectorise widen-private-arrays
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @seen.lanes(
; CHECK: store i32 1, {{.*}} !cpu.interleaved
define ptx_kernel void @seen(i32 %k) {
  %own = alloca [10 x i32]
  %cell = getelementptr i32, ptr %own, i32 %k
  store i32 1, ptr %cell
  ret void
}

; CHECK-LABEL: @escapes.lanes(
; CHECK-NOT: !cpu.interleaved
define ptx_kernel void @escapes() {
  %own = alloca [10 x i32]
  store i32 1, ptr %own
  call i32 @__cuferry_printf(ptr %own, ptr null)
  ret void
}

declare i32 @__cuferry_printf(ptr, ptr)
