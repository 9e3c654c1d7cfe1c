; passes: fuse-signs
; Each side of the selection gets its own sign.
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[FIRST:%.*]] = select i1 %c, float 1.000000e+00, float -1.000000e+00
; CHECK: [[SUM:%.*]] = call float @llvm.fma.f32(float [[FIRST]], float %x, float %y)
; CHECK: [[SECOND:%.*]] = select i1 %c, float -1.000000e+00, float 1.000000e+00
; CHECK: call float @llvm.fma.f32(float [[SECOND]], float %x, float [[SUM]])
define float @butterfly(i1 %c, float %x, float %y) {
  %negated = fneg float %x
  %first = select i1 %c, float %x, float %negated
  %sum = fadd float %first, %y
  %second = select i1 %c, float %negated, float %x
  %total = fadd float %sum, %second
  ret float %total
}

; CHECK-LABEL: @not_a_sign(
; CHECK-NOT: fma
; CHECK: ret
define float @not_a_sign(i1 %c, float %x, float %y) {
  %negated = fneg float %y
  %other = select i1 %c, float %x, float %negated
  %sum = fadd float %other, %y
  %magnitude = call float @llvm.fabs.f32(float %x)
  %second = select i1 %c, float %magnitude, float %x
  %total = fadd float %sum, %second
  ret float %total
}
