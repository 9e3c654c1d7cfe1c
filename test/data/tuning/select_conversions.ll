; passes: select-conversions
; The hardware saturates only to 32 and 64 bits as the intrinsics do.
target triple = "nvptx64-nvidia-cuda"

; CHECK: call i32 @llvm.nvvm.f2i.rz(float %f)
; CHECK: call i64 @llvm.nvvm.f2ull.rz(float %f)
; CHECK: call i32 @llvm.nvvm.d2ui.rz(double %d)
; CHECK: call i64 @llvm.nvvm.d2ll.rz(double %d)
; CHECK: call i8 @llvm.fptosi.sat.i8.f32(float %f)
define void @convert(float %f, double %d) {
  call i32 @llvm.fptosi.sat.i32.f32(float %f)
  call i64 @llvm.fptoui.sat.i64.f32(float %f)
  call i32 @llvm.fptoui.sat.i32.f64(double %d)
  call i64 @llvm.fptosi.sat.i64.f64(double %d)
  call i8 @llvm.fptosi.sat.i8.f32(float %f)
  ret void
}
