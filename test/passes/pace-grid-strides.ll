; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @by_the_grid.lanes(
; CHECK: @llvm.prefetch
; CHECK: call void @cpu.suspend(i32 8192)
define ptx_kernel void @by_the_grid(ptr %p, i32 %n) {
entry:
  %blocks = call i32 @__cuferry_grid_size(i32 0)
  %threads = call i32 @__cuferry_block_size(i32 0)
  %step = mul i32 %blocks, %threads
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %p, i32 %k
  load i32, ptr %cell
  %next = add i32 %k, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @by_one.lanes(
; CHECK-NOT: call void
define ptx_kernel void @by_one(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %p, i32 %k
  load i32, ptr %cell
  %next = add i32 %k, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

declare i32 @__cuferry_block_size(i32)
declare i32 @__cuferry_grid_size(i32)
