; run:
target triple = "nvptx64-nvidia-cuda"

; 32832 is wait_spin with wait_split.
; CHECK-LABEL: @limited_wait(
; CHECK: call void @cpu.suspend(i32 32832)
define void @limited_wait(ptr %p) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %count ]
  %flag = load volatile i1, ptr %p
  br i1 %flag, label %end, label %count
count:
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @until_changed(
; CHECK: call void @cpu.suspend(
define void @until_changed(ptr %p) {
entry:
  br label %loop
loop:
  %expected = phi i32 [ 0, %entry ], [ %seen, %loop ]
  %pair = cmpxchg ptr %p, i32 %expected, i32 %expected monotonic monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  %same = icmp eq i32 %seen, %expected
  br i1 %same, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @retry(
; CHECK-NOT: call void @cpu.suspend
define void @retry(ptr %p) {
entry:
  br label %loop
loop:
  %expected = phi i32 [ 0, %entry ], [ %seen, %loop ]
  %pair = cmpxchg ptr %p, i32 %expected, i32 1 monotonic monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  %same = icmp eq i32 %seen, %expected
  br i1 %same, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: @counted(
; CHECK-NOT: call void @cpu.suspend
define void @counted(ptr %p) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  load volatile i32, ptr %p
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %end
end:
  ret void
}
