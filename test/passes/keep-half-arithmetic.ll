; run: translate-ptx
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @pairs(
; CHECK: call i32 @cpu.halves.fma.f16.i32.32(
; CHECK: call i16 @cpu.halves.fmul.bf16.i16.16(
define i32 @pairs(i32 %a, i16 %b, ptr %p) {
  %fused = call i32 asm "fma.rn.f16x2 $0, $1, $1, $1;", "=r,r"(i32 %a)
  %product = call i16 asm "mul.bf16 $0, $1, $1;", "=h,h"(i16 %b)
  store i16 %product, ptr %p
  ret i32 %fused
}

; This sum's NaN is the processor's.
; CHECK-LABEL: @plain(
; CHECK: fadd half
define half @plain(half %a) {
  %sum = fadd half %a, %a
  ret half %sum
}
