; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: fcmp uno double %b, %b
; CHECK: select i1 {{%.*}}, i32 -2147483648,
; CHECK-NEXT: %narrow = call i32 @llvm.fptosi.sat.i32.f32(float %a)
; CHECK-NEXT: ret void
define void @f(float %a, double %b) {
  %wide = call i32 @llvm.fptosi.sat.i32.f64(double %b)
  %narrow = call i32 @llvm.fptosi.sat.i32.f32(float %a)
  ret void
}
