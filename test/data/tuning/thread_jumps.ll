; passes: thread-jumps
; A block that only dispatches is bypassed; one with a barrier is never copied.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @dispatch(
; CHECK-NOT: phi
define void @dispatch(i1 %c, ptr %p) {
entry:
  br i1 %c, label %work, label %cleanup
work:
  store i32 1, ptr %p
  br label %cleanup
cleanup:
  %goes_on = phi i1 [ true, %work ], [ false, %entry ]
  br i1 %goes_on, label %more, label %exit
more:
  store volatile i32 2, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK: phi
; CHECK-NEXT: call void @llvm.nvvm.barrier
define void @barrier(i1 %c, ptr %p) {
entry:
  br i1 %c, label %work, label %cleanup
work:
  store i32 1, ptr %p
  br label %cleanup
cleanup:
  %goes_on = phi i1 [ true, %work ], [ false, %entry ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br i1 %goes_on, label %more, label %exit
more:
  store volatile i32 2, ptr %p
  br label %exit
exit:
  ret void
}
