; run: --host=x86_64
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @gang(
; CHECK-COUNT-4: call <8 x i32> @llvm.x86.avx2.pmadd.wd(
define <16 x i32> @gang(<16 x i32> %a, <16 x i32> %b) {
  %sum = call <16 x i32> @cpu.dot_product.ss512(<16 x i32> %a, <16 x i32> %b)
  ret <16 x i32> %sum
}

; CHECK-LABEL: @extended(
; CHECK-COUNT-2: call <16 x i32> @llvm.x86.avx512.pmaddw.d.512(
define <16 x i32> @extended(<16 x i32> %a, <16 x i32> %b) "target-cpu"="x86-64-v4" {
  %sum = call <16 x i32> @cpu.dot_product.ss512(<16 x i32> %a, <16 x i32> %b)
  ret <16 x i32> %sum
}

; CHECK-LABEL: @thread(
; CHECK-COUNT-4: mul i32
define i32 @thread(i32 %a, i32 %b) {
  %sum = call i32 @cpu.dot_product.us32(i32 %a, i32 %b)
  ret i32 %sum
}

declare <16 x i32> @cpu.dot_product.ss512(<16 x i32>, <16 x i32>)
declare i32 @cpu.dot_product.us32(i32, i32)
