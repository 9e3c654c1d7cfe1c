; passes: unroll-fully
; The size limit depends on a local array and on the pragma.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @short(
; CHECK-COUNT-8: store
; CHECK-NOT: store
; CHECK: ret void
define void @short(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %address
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 8
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @long(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @long(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %address
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 256
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @local_array(
; CHECK-COUNT-256: store
; CHECK-NOT: store
; CHECK: ret void
define void @local_array(ptr %out, i32 %n) {
entry:
  %array = alloca [256 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %array, i32 %i
  store i32 %i, ptr %address
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 256
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @stepped_through_local_array(
; CHECK-COUNT-256: store
; CHECK-NOT: store
; CHECK: ret void
define void @stepped_through_local_array() {
entry:
  %array = alloca [256 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = phi ptr [ %array, %entry ], [ %following, %loop ]
  store i32 %i, ptr %address
  %following = getelementptr i32, ptr %address, i32 1
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 256
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @demanded(
; CHECK-COUNT-256: store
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
  %again = icmp slt i32 %next, 256
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @forbidden(
; CHECK: store
; CHECK-NOT: store
; CHECK: ret void
define void @forbidden(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %address
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 8
  br i1 %again, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; CHECK-LABEL: @bounded(
; CHECK-COUNT-3: store
; CHECK-NOT: store
; CHECK: ret void
define void @bounded(ptr %out, i32 %n) {
entry:
  %few = and i32 %n, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %out
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %few
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.enable"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
