; passes: count-bits,loop(indvars,loop-deletion),instsimplify
; The loop becomes its count, which is one for a word of zero.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @bits(
; CHECK: [[BITS:%.*]] = call i32 @llvm.ctpop.i32(i32 %x)
; CHECK: [[TRIPS:%.*]] = call i32 @llvm.umax.i32(i32 [[BITS]], i32 1)
; CHECK-NOT: phi
; CHECK: ret i32 [[TRIPS]]
define i32 @bits(i32 %x) {
entry:
  br label %loop
loop:
  %word = phi i32 [ %x, %entry ], [ %rest, %loop ]
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %below = add i32 %word, -1
  %rest = and i32 %below, %word
  %more = add i32 %count, 1
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; These loops repeat another number of times.
; CHECK-LABEL: @other_step(
; CHECK-NOT: call {{.*}}ctpop
; CHECK-LABEL: @until_not_zero(
; CHECK-NOT: call {{.*}}ctpop
; CHECK-LABEL: @refilled(
; CHECK-NOT: call {{.*}}ctpop
define void @other_step(i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %word = phi i32 [ %x, %entry ], [ %rest, %loop ]
  %below = add i32 %word, -2
  %rest = and i32 %below, %word
  %read = load volatile i32, ptr %p
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @until_not_zero(i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %word = phi i32 [ %x, %entry ], [ %rest, %loop ]
  %below = add i32 %word, -1
  %rest = and i32 %below, %word
  %read = load volatile i32, ptr %p
  %done = icmp ne i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @refilled(i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %word = phi i32 [ %x, %entry ], [ %read, %loop ]
  %below = add i32 %word, -1
  %rest = and i32 %below, %word
  %read = load volatile i32, ptr %p
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
