; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @usual(
; CHECK-NEXT: ret i32 %x
define i32 @usual(i32 %x) {
  %same = add i32 %x, 0
  ret i32 %same
}

; CHECK-LABEL: @fallback(
; CHECK-NEXT: add i32 %x, 0
define i32 @fallback(i32 %x) noinline optnone {
  %same = add i32 %x, 0
  ret i32 %same
}
