; run: --platform=amd --arch=gfx906
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @signed(
; CHECK: call i32 @llvm.amdgcn.sdot4(i32 {{.*}}, i32 %c, i1 false)
define i32 @signed(<4 x i8> %a, <4 x i8> %b, i32 %c) {
  %x = sext <4 x i8> %a to <4 x i32>
  %y = sext <4 x i8> %b to <4 x i32>
  %products = mul <4 x i32> %x, %y
  %dot = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  %sum = add i32 %dot, %c
  ret i32 %sum
}

; Only gfx11 and later mix signs.
; CHECK-LABEL: @mixed(
; CHECK-NOT: call i32 @llvm.amdgcn
; CHECK: ret i32 %sum
define i32 @mixed(<4 x i8> %a, <4 x i8> %b, i32 %c) {
  %x = zext <4 x i8> %a to <4 x i32>
  %y = sext <4 x i8> %b to <4 x i32>
  %products = mul <4 x i32> %x, %y
  %dot = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  %sum = add i32 %dot, %c
  ret i32 %sum
}
