; run: --host=x86_64
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @gang(
; CHECK-COUNT-4: call <16 x i16> @llvm.x86.avx2.pmadd.ub.sw(
; CHECK-COUNT-2: call <8 x i32> @llvm.x86.avx2.pmadd.wd(
define <16 x i32> @gang(<16 x i32> %a, <16 x i32> %b) {
  %sum = call <16 x i32> @cpu.dot_product.ss512(<16 x i32> %a, <16 x i32> %b)
  ret <16 x i32> %sum
}

; CHECK-LABEL: @extended(
; CHECK: call <16 x i32> @llvm.x86.avx512.pmaddw.d.512(
define <16 x i32> @extended(<16 x i32> %a, <16 x i32> %b) "target-cpu"="x86-64-v4" {
  %sum = call <16 x i32> @cpu.dot_product.ss512(<16 x i32> %a, <16 x i32> %b)
  ret <16 x i32> %sum
}

; Products of nibbles are added and scaled while they are short.
; CHECK-LABEL: @nibbles(
; CHECK: add <16 x i16>
; CHECK: @llvm.x86.avx2.pmadd.wd(
; CHECK-NOT: {{pmadd.wd|mul}}
define <8 x i32> @nibbles(<8 x i32> %a, <8 x i32> %b, <8 x i32> %c, <8 x i8> %scale) {
  %low = and <8 x i32> %a, splat (i32 u0x0f0f0f0f)
  %first = call <8 x i32> @cpu.dot_product.ss256(<8 x i32> %low, <8 x i32> %b)
  %second = call <8 x i32> @cpu.dot_product.ss256(<8 x i32> %low, <8 x i32> %c)
  %sum = add <8 x i32> %first, %second
  %factor = sext <8 x i8> %scale to <8 x i32>
  %scaled = mul <8 x i32> %sum, %factor
  ret <8 x i32> %scaled
}

; CHECK-LABEL: @thread(
; CHECK-COUNT-4: mul i32
define i32 @thread(i32 %a, i32 %b) {
  %sum = call i32 @cpu.dot_product.us32(i32 %a, i32 %b)
  ret i32 %sum
}

declare <16 x i32> @cpu.dot_product.ss512(<16 x i32>, <16 x i32>)
declare <8 x i32> @cpu.dot_product.ss256(<8 x i32>, <8 x i32>)
declare i32 @cpu.dot_product.us32(i32, i32)
