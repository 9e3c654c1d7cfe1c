; run: --ftz --approximate-divide --launch-bound=256
target triple = "nvptx64-nvidia-cuda"

; A processor divides exactly.
; CHECK: fdiv float %a, %a{{$}}
; CHECK: attributes #0 = { "cuferry-ftz" "cuferry-launch-bound"="256" }
define ptx_kernel void @k(float %a) {
  fdiv float %a, %a
  ret void
}
