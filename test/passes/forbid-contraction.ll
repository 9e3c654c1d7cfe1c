; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @forbidden(
; CHECK-NEXT: fmul float
define void @forbidden(float %a) "cuferry-no-fmad" {
  fmul contract float %a, %a
  ret void
}

; CHECK-LABEL: @allowed(
; CHECK-NEXT: fmul contract float
define void @allowed(float %a) {
  fmul contract float %a, %a
  ret void
}
