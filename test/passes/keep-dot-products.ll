; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @bytes(
; CHECK-NOT: reduce
; CHECK: [[PRODUCT:%[0-9]+]] = call i32 @cpu.dot_product.su32(
; CHECK-NEXT: add i32 [[PRODUCT]], %c
define i32 @bytes(<4 x i8> %a, <4 x i8> %b, i32 %c) {
  %left = sext <4 x i8> %a to <4 x i32>
  %right = zext <4 x i8> %b to <4 x i32>
  %products = mul <4 x i32> %left, %right
  %total = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  %sum = add i32 %total, %c
  ret i32 %sum
}

; CHECK-LABEL: @shorts(
; CHECK: @llvm.vector.reduce.add
define i32 @shorts(<4 x i16> %a, i32 %c) {
  %wide = sext <4 x i16> %a to <4 x i32>
  %products = mul <4 x i32> %wide, %wide
  %total = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  %sum = add i32 %total, %c
  ret i32 %sum
}
