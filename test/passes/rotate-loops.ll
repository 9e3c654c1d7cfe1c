; run:
target triple = "nvptx64-nvidia-cuda"

; The loop now tests at its end, and keeps its counter of 32 bits.
; CHECK: phi i32
; CHECK: store volatile
; CHECK: icmp slt i32 %next, %n
define void @f(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %k = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %k, %n
  br i1 %more, label %body, label %end
body:
  store volatile i32 %k, ptr %p
  %next = add nsw i32 %k, 1
  br label %test
end:
  ret void
}
