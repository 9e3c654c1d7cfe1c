; run: record-options --ftz
target triple = "nvptx64-nvidia-cuda"

; A float times a literal stays far from the denormals of a double.
; CHECK: @with_literal({{.*}}) [[MODE:#[0-9]]]
; CHECK-NOT: @__cuferry_flush_denormal
define ptx_kernel void @with_literal(float %a) {
  %wide = fpext float %a to double
  fmul double %wide, 0.5
  ret void
}

; CHECK: @with_tiny_literal({{.*}}) [[EACH:#[0-9]]]
; CHECK: call float @__cuferry_flush_denormal(float %a)
define ptx_kernel void @with_tiny_literal(float %a) {
  %wide = fpext float %a to double
  fmul double %wide, 1.0e-300
  ret void
}

; CHECK: @with_any_double({{.*}}) [[EACH]]
define ptx_kernel void @with_any_double(double %a) {
  fadd double %a, %a
  ret void
}

; CHECK: @with_ptx({{.*}}) [[EACH]]
define ptx_kernel void @with_ptx(float %a) {
  call float asm "add.rn.f32 $0, $1, $1;", "=f,f"(float %a)
  ret void
}

; CHECK: attributes [[MODE]] = { "cuferry-flush-denormals"
; CHECK-NOT: "cuferry-flush-denormals"
