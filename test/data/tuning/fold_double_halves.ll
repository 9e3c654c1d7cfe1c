; passes: fold-double-halves
; The words of a constant double, swapped.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @constant(
; CHECK-NEXT: ret double 0x4000000140040000
define double @constant() {
  %high = call i32 @llvm.nvvm.d2i.hi(double 0x4004000040000001)
  %low = call i32 @llvm.nvvm.d2i.lo(double 0x4004000040000001)
  %swapped = call double @llvm.nvvm.lohi.i2d(i32 %high, i32 %low)
  ret double %swapped
}

; CHECK-LABEL: @variable(
; CHECK-NEXT: call i32 @llvm.nvvm.d2i.hi
define i32 @variable(double %x) {
  %high = call i32 @llvm.nvvm.d2i.hi(double %x)
  ret i32 %high
}
