; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @f(
; CHECK: call float @llvm.sqrt.f32(
; CHECK: call float @__cuferry_expf(
; CHECK: call double @tgamma(
; CHECK: call float @cosf.device(
define void @f(float %a, double %b) {
  call float @sqrtf(float %a)
  call float @expf(float %a)
  call double @tgamma(double %b)
  call float @cosf(float %a)
  ret void
}

; A program's own function keeps its calls.
define internal float @cosf(float %a) {
  ret float %a
}

declare float @sqrtf(float)
declare float @expf(float)
declare double @tgamma(double)
