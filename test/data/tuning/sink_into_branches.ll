; passes: sink-into-branches
; Only what one side alone needs is moved; loads and warp operations stay.
target triple = "nvptx64-nvidia-cuda"

; CHECK: %value = load
; CHECK-NEXT: %both = add
; CHECK-NEXT: %lanes = call
; CHECK-NEXT: br i1
; CHECK: side:
; CHECK-NEXT: %product = mul
; CHECK-NEXT: %quotient = udiv
define i32 @guarded(i1 %c, ptr %p) {
  %value = load i32, ptr %p
  %both = add i32 %value, 1
  %lanes = call i32 asm "activemask.b32 $0;", "=r"() convergent nounwind memory(none)
  %product = mul i32 %value, %lanes
  %quotient = udiv i32 %product, %both
  br i1 %c, label %side, label %merge
side:
  store i32 %quotient, ptr %p
  br label %merge
merge:
  ret i32 %both
}

; CHECK-LABEL: @reads_register(
; CHECK-NEXT: call i32 asm sideeffect
define void @reads_register(i1 %c, ptr %p) {
  %value = call i32 asm sideeffect "selp.s32 $0, 1, 0, flag;", "=r"() nounwind memory(inaccessiblemem: readwrite)
  br i1 %c, label %side, label %merge
side:
  store i32 %value, ptr %p
  br label %merge
merge:
  ret void
}

; Past a loop goes what frees as many registers as it holds.
; CHECK-LABEL: @past_loop(
; CHECK: %sum = add
; CHECK: loop:
; CHECK: side:
; CHECK-NEXT: %quotient = udiv
define void @past_loop(i1 %c, i1 %again, ptr %p, ptr %q, i32 %n) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %sum = add i32 %a, %b
  %quotient = udiv i32 %sum, %n
  br label %loop
loop:
  br i1 %again, label %loop, label %after
after:
  br i1 %c, label %side, label %merge
side:
  store i32 %quotient, ptr %p
  store i32 %sum, ptr %q
  br label %merge
merge:
  ret void
}
