; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @narrow(
; CHECK: [[WIDE:%.*]] = call i32 @llvm.fptoui.sat.i32.f32(float %x)
; CHECK: trunc i32 [[WIDE]] to i8
define i8 @narrow(float %x) {
  %result = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  ret i8 %result
}

; CHECK-LABEL: @wide(
; CHECK-NEXT: %result = call i64 @llvm.fptosi.sat.i64.f32(float %x)
define i64 @wide(float %x) {
  %result = call i64 @llvm.fptosi.sat.i64.f32(float %x)
  ret i64 %result
}
