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
