; passes: sum-steps
; Two steps become one, but for a step that changes in the loop.
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[BOTH:%.*]] = add i64 %a, %b
; CHECK: loop:
; CHECK: [[SECOND:%.*]] = getelementptr i8, ptr %p, i64 [[BOTH]]
; CHECK: %third = getelementptr i8, ptr [[SECOND]], i64 %varying
define void @walk(ptr %start, i64 %a, i64 %b, i1 %again) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %third, %loop ]
  %varying = load i64, ptr %p
  %first = getelementptr i8, ptr %p, i64 %a
  %second = getelementptr i8, ptr %first, i64 %b
  %third = getelementptr i8, ptr %second, i64 %varying
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
