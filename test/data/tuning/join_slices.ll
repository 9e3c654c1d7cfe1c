; passes: join-slices
; A word that comes round whole is carried whole; one whose halves change places is not.
target triple = "nvptx64-nvidia-cuda"

declare i32 @update(i32)

; CHECK-LABEL: @in_order(
; CHECK: %word = phi i32
; CHECK-DAG: [ 131073, %entry ]
; CHECK-DAG: [ %new, %loop ]
; CHECK: @update(i32 %word)
define void @in_order(i1 %c) {
entry:
  br label %loop
loop:
  %low = phi i32 [ 65537, %entry ], [ %new, %loop ]
  %high = phi i32 [ 2, %entry ], [ %top, %loop ]
  %masked = and i32 %low, 65535
  %shifted = shl i32 %high, 16
  %joined = or i32 %shifted, %masked
  %new = call i32 @update(i32 %joined)
  %top = lshr i32 %new, 16
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @swapped(
; CHECK: @update(i32 %joined)
define void @swapped(i1 %c) {
entry:
  br label %loop
loop:
  %low = phi i32 [ 65537, %entry ], [ %top, %loop ]
  %high = phi i32 [ 2, %entry ], [ %new, %loop ]
  %masked = and i32 %low, 65535
  %shifted = shl i32 %high, 16
  %joined = or i32 %shifted, %masked
  %new = call i32 @update(i32 %joined)
  %top = lshr i32 %new, 16
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
