; run:
; CHECK-NOT: x86_fp80
target triple = "nvptx64-nvidia-cuda"

%sample = type { i8, x86_fp80 }
%printf_args = type { x86_fp80 }

; The low half is the double 1.0.
; CHECK: @stored = addrspace(1) global { i8, i128 } { i8 2, i128 4607182418800017408 }
; CHECK: @elsewhere = external addrspace(1) global [2 x i128]
@stored = addrspace(1) global %sample { i8 2, x86_fp80 0xK3FFF8000000000000000 }
@elsewhere = external addrspace(1) global [2 x x86_fp80]

; CHECK-LABEL: define double @untouched(
; CHECK-NEXT: fadd double %x, %x
define double @untouched(double %x) {
  %sum = fadd double %x, %x
  ret double %sum
}

; CHECK-LABEL: define i128 @compute(ptr byval({ i8, i128 }) %0, i128 %1, i32 %2)
; CHECK: alloca { double }
; CHECK: getelementptr { i8, i128 }
; CHECK: load i128
; CHECK: sitofp i32 %2 to double
; CHECK: fadd double %{{[0-9]+}}, 1.000000e+00
; CHECK: call double @llvm.fmuladd.f64(
; CHECK: store double
; CHECK: ret i128
; CHECK-NOT: x86_fp80
define x86_fp80 @compute(ptr byval(%sample) %sample, x86_fp80 %x, i32 %n) {
  %buffer = alloca %printf_args
  %member = getelementptr %sample, ptr %sample, i32 0, i32 1
  %value = load x86_fp80, ptr %member
  %count = sitofp i32 %n to x86_fp80
  %sum = fadd x86_fp80 %x, 0xK3FFF8000000000000000
  %result = call x86_fp80 @llvm.fmuladd.f80(x86_fp80 %value, x86_fp80 %count, x86_fp80 %sum)
  store x86_fp80 %result, ptr %buffer
  ret x86_fp80 %result
}
