; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @long(
; CHECK: br i1 %more, {{.*}} !llvm.loop
define void @long(ptr %p) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %k, ptr %p
  %next = add nsw i32 %k, 1
  %more = icmp slt i32 %next, 500
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @short(
; CHECK: br i1 %more, label %loop, label %end{{$}}
define void @short(ptr %p) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %k, ptr %p
  %next = add nsw i32 %k, 1
  %more = icmp slt i32 %next, 16
  br i1 %more, label %loop, label %end
end:
  ret void
}
