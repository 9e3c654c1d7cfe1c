; passes: unroll-partially
; Four copies and a remainder loop, more where none is needed, and no remainder around a barrier.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @variable(
; CHECK-COUNT-5: store
; CHECK-NOT: store
; CHECK: ret void
define void @variable(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %address
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @divisible(
; CHECK-COUNT-16: store
; CHECK-NOT: store
; CHECK: ret void
define void @divisible(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %address
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 1024
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @demanded(
; CHECK-COUNT-4: store
; CHECK-NOT: store
; CHECK: ret void
define void @demanded(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %address
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @barrier(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %address
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @block_stride(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @block_stride(ptr %out, i32 %n) mustprogress {
entry:
  %threads = call range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %out
  %next = add nuw i32 %i, %threads
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; With a signed step it is unrolled, and closed to ptxas.
; CHECK-LABEL: @row(
; CHECK: {{^}}loop:
; CHECK-COUNT-4: store
; CHECK: br {{.*}} !llvm.loop
define void @row(ptr %out, i32 %n) mustprogress {
entry:
  %threads = call range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %first = call range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  store i32 %i, ptr %out
  %next = add nsw i32 %i, %threads
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Four copies that count down to zero, and three in a row for what is left over.
; CHECK-LABEL: @nested(
; CHECK: %left = phi
; CHECK-COUNT-4: store
; CHECK: [[LEFT:%.*]] = add i32 %left, -1
; CHECK: icmp ne i32 [[LEFT]], 0
; CHECK-COUNT-3: store
; CHECK-NOT: store
; CHECK: ret void
define void @nested(ptr %out, i32 %n, i1 %more) {
entry:
  br label %outer
outer:
  br label %loop
loop:
  %i = phi i32 [ 0, %outer ], [ %next, %loop ]
  store i32 %i, ptr %out
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %after
after:
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 3}
