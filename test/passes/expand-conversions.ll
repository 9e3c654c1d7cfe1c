; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: fptosi float %a to i32
; CHECK: select i1 {{%.*}}, i32 -2147483648,
; CHECK: select i1 {{%.*}}, i32 2147483647,
; CHECK: fcmp uno
; CHECK: call i128 @llvm.fptosi.sat
define void @f(float %a) {
  call i32 @llvm.fptosi.sat.i32.f32(float %a)
  call i128 @llvm.fptosi.sat.i128.f32(float %a)
  ret void
}
