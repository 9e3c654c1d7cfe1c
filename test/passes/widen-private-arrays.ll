; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define dso_local void @k(
; CHECK: alloca
; CHECK-LABEL: @k.lanes(
; CHECK-NOT: alloca
; CHECK: call i32 @cpu.lane()
; CHECK: mul i64 {{%.*}}, 40
define ptx_kernel void @k() {
  %own = alloca [10 x i32]
  store i32 1, ptr %own
  ret void
}
