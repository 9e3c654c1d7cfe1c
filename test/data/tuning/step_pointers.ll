; passes: step-pointers,dce
; A stride known at run time becomes a pointer's step, unless the index may wrap.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @column(
; CHECK: [[WIDE:%.*]] = sext i32 %columns to i64
; CHECK: [[STEP:%.*]] = shl nsw i64 [[WIDE]], 2
; CHECK: [[WALK:%.*]] = phi ptr addrspace(1)
; CHECK: store i32 1, ptr addrspace(1) [[WALK]]
; CHECK: store i32 2, ptr addrspace(1) %wrapping
; CHECK: getelementptr i8, ptr addrspace(1) [[WALK]], i64 [[STEP]]
define void @column(ptr addrspace(1) %matrix, i32 %rows, i32 %columns, i32 %column) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %first = mul nsw i32 %row, %columns
  %index = add nsw i32 %first, %column
  %exact = getelementptr i32, ptr addrspace(1) %matrix, i32 %index
  store i32 1, ptr addrspace(1) %exact
  %unsigned = mul i32 %row, %columns
  %wrapping = getelementptr i32, ptr addrspace(1) %matrix, i32 %unsigned
  store i32 2, ptr addrspace(1) %wrapping
  %next = add nsw i32 %row, 1
  %again = icmp slt i32 %next, %rows
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counter_wraps(
; CHECK-NOT: phi ptr
; CHECK: ret void
define void @counter_wraps(ptr addrspace(1) %cells, i32 %first, i32 %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %wide = zext i32 %i to i64
  %address = getelementptr i32, ptr addrspace(1) %cells, i64 %wide
  store i32 1, ptr addrspace(1) %address
  %next = add nsw i32 %i, 1
  %again = icmp ne i32 %next, %end
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
