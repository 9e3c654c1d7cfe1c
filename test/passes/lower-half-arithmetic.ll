; run: --host=aarch64
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @gang(
; CHECK: call <32 x float> @llvm.fmuladd.v32f32(
; CHECK-COUNT-2: br i1
; CHECK: fptrunc <32 x float> {{.*}} to <32 x half>
define <16 x i32> @gang(<16 x i32> %a) {
  %fused = call <16 x i32> @cpu.halves.fma.f16.i32.512(<16 x i32> %a, <16 x i32> %a, <16 x i32> %a)
  ret <16 x i32> %fused
}

; CHECK-LABEL: @extended(
; CHECK: call <32 x half> @llvm.fma.v32f16(
; CHECK-NOT: br i1
define <16 x i32> @extended(<16 x i32> %a) "target-features"="+fullfp16" {
  %fused = call <16 x i32> @cpu.halves.fma.f16.i32.512(<16 x i32> %a, <16 x i32> %a, <16 x i32> %a)
  ret <16 x i32> %fused
}

declare <16 x i32> @cpu.halves.fma.f16.i32.512(<16 x i32>, <16 x i32>, <16 x i32>)
