; passes: inline-math
; Held calls are inlined, with the held calls inside them, and no others.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @caller(
; CHECK-NEXT: fneg float %x
; CHECK-NEXT: call float @other(
; CHECK-NEXT: ret
define float @caller(float %x) {
  %held = call float @outer(float %x)
  %result = call float @other(float %held)
  ret float %result
}

define internal float @outer(float %x) noinline "cuferry-held" {
  %result = call float @inner(float %x)
  ret float %result
}

define internal float @inner(float %x) noinline "cuferry-held" {
  %result = fneg float %x
  ret float %result
}

define internal float @other(float %x) noinline {
  ret float %x
}
