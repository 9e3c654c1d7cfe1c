; passes: predicate-doubles
; A lone fused multiply-add goes behind a branch; a sum that could fuse with a product stays.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @fused(
; CHECK: [[FROZEN:%.*]] = freeze i1 %c
; CHECK-NEXT: [[NOT:%.*]] = xor i1 [[FROZEN]], true
; CHECK-NEXT: br i1 [[NOT]], label %[[SIDE:[0-9]+]],
; CHECK: phi double [ %y, %[[SIDE]] ], [ %x, %0 ]
define double @fused(i1 %c, double %x) {
  %y = call double @llvm.fma.f64(double %x, double %x, double 1.0)
  %z = select i1 %c, double %x, double %y
  ret double %z
}

; CHECK-LABEL: @product(
; CHECK: select
define double @product(i1 %c, double %x) {
  %square = fmul double %x, %x
  %y = fsub double 0.0, %square
  %z = select i1 %c, double %y, double %x
  ret double %z
}
