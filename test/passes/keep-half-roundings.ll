; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[HIDDEN:%.*]] = call float asm "", "=v,0"(float %product)
; CHECK: fptrunc float [[HIDDEN]] to half
; CHECK: fptrunc float %a to half
define void @f(float %a) {
  %product = fmul contract float %a, %a
  fptrunc float %product to half
  fptrunc float %a to half
  ret void
}
