; passes: select-permutations
; Signs are spread by a permutation, and halves are packed as a pair, the low one first.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @bytes(
; CHECK: @llvm.nvvm.prmt(i32 %x, i32 0, i32 47768)
define i32 @bytes(i32 %x) {
  %top = lshr i32 %x, 7
  %ones = and i32 %top, 16843009
  %mask = mul i32 %ones, 255
  ret i32 %mask
}

; CHECK-LABEL: @not_the_top_bit(
; CHECK: ret i32 %mask
define i32 @not_the_top_bit(i32 %x) {
  %top = lshr i32 %x, 6
  %ones = and i32 %top, 16843009
  %mask = mul i32 %ones, 255
  ret i32 %mask
}

; CHECK-LABEL: @halves(
; CHECK: i16 %low, i64 0
; CHECK-NEXT: i16 %high, i64 1
define i32 @halves(i16 %low, i16 %high) {
  %a = zext i16 %low to i32
  %b = zext i16 %high to i32
  %shifted = shl i32 %b, 16
  %word = or i32 %a, %shifted
  ret i32 %word
}
