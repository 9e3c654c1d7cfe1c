; run: --host=x86_64
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @gang(
; CHECK-COUNT-4: call <32 x i8> @llvm.x86.avx2.pshuf.b(
; CHECK: ashr <64 x i8>
define <16 x i32> @gang(<16 x i32> %a, <16 x i32> %b, <16 x i32> %selectors) {
  %result = call <16 x i32> @cpu.byte_permute.512(<16 x i32> %a, <16 x i32> %b, <16 x i32> %selectors)
  ret <16 x i32> %result
}

; CHECK-LABEL: @no_signs(
; CHECK-COUNT-2: call <64 x i8> @llvm.x86.avx512.pshuf.b.512(
; CHECK-NOT: ashr
define <16 x i32> @no_signs(<16 x i32> %a, <16 x i32> %b, <16 x i32> %any) "target-cpu"="x86-64-v4" {
  %selectors = and <16 x i32> %any, splat (i32 u0x7777)
  %result = call <16 x i32> @cpu.byte_permute.512(<16 x i32> %a, <16 x i32> %b, <16 x i32> %selectors)
  ret <16 x i32> %result
}

; CHECK-LABEL: @thread(
; CHECK-COUNT-4: select i1 {{.*}}, i32 %a, i32 %b
define i32 @thread(i32 %a, i32 %b, i32 %selectors) {
  %result = call i32 @cpu.byte_permute.32(i32 %a, i32 %b, i32 %selectors)
  ret i32 %result
}

declare <16 x i32> @cpu.byte_permute.512(<16 x i32>, <16 x i32>, <16 x i32>)
declare i32 @cpu.byte_permute.32(i32, i32, i32)
