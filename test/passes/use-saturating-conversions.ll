; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: fptosi float %a to i32
; CHECK: call i64 @llvm.fptosi.sat.i64.f32(float %a)
; CHECK: call i32 @llvm.fptosi.sat.i32.f32(float 0x
define void @f(float %a) {
  call i32 @llvm.fptosi.sat.i32.f32(float %a)
  call i64 @llvm.fptosi.sat.i64.f32(float %a)
  call i32 @llvm.fptosi.sat.i32.f32(float 0x7FF0000000000000)
  ret void
}
