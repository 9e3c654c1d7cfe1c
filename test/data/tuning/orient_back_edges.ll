; passes: orient-back-edges
; The test and the branch are both inverted.
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[AGAIN:%.*]] = icmp ne i32 %next, %n
; CHECK-NEXT: br i1 [[AGAIN]], label %loop, label %exit
define void @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The other user keeps its test.
; CHECK-LABEL: @shared_test(
; CHECK: %done = icmp eq
; CHECK: store i1 %done
; CHECK: icmp ne
define void @shared_test(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  store i1 %done, ptr %p
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @floating(
; CHECK: br i1 %done, label %exit, label %loop
define void @floating(ptr %p) {
entry:
  br label %loop
loop:
  %x = load volatile float, ptr %p
  %done = fcmp olt float %x, 1.0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
