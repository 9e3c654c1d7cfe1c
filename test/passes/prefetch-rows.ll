; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @by_the_block.lanes(
; CHECK: @llvm.prefetch
; CHECK: fired prefetch-rows: by_the_block.lanes
; CHECK: fired prefetch-rows: row_after_row.lanes
; CHECK-NOT: fired prefetch-rows
define ptx_kernel void @by_the_block(ptr %p, i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  %block = call i32 @__cuferry_block_index(i32 0)
  %threads = call i32 @__cuferry_block_size(i32 0)
  %row = mul i32 %block, %n
  br label %loop
loop:
  %k = phi i32 [ %x, %entry ], [ %next, %loop ]
  %i = add i32 %row, %k
  %cell = getelementptr i32, ptr %p, i32 %i
  %value = load i32, ptr %cell
  store i32 0, ptr %cell
  %next = add i32 %k, %threads
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define ptx_kernel void @row_after_row(ptr %p, i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  %block = call i32 @__cuferry_block_index(i32 0)
  %threads = call i32 @__cuferry_block_size(i32 0)
  br label %rows
rows:
  %r = phi i32 [ %block, %entry ], [ %next_row, %done ]
  %row = mul i32 %r, %n
  br label %loop
loop:
  %k = phi i32 [ %x, %rows ], [ %next, %loop ]
  %i = add i32 %row, %k
  %cell = getelementptr i32, ptr %p, i32 %i
  %value = load volatile i32, ptr %cell
  %next = add i32 %k, %threads
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %next_row = add i32 %r, 100
  %again = icmp slt i32 %next_row, %n
  br i1 %again, label %rows, label %end
end:
  ret void
}

define ptx_kernel void @by_the_gang(ptr %p, i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  %block = call i32 @__cuferry_block_index(i32 0)
  %threads = call i32 @__cuferry_block_size(i32 0)
  %row = mul i32 %block, %n
  br label %loop
loop:
  %k = phi i32 [ %x, %entry ], [ %next, %loop ]
  %i = add i32 %row, %k
  %cell = getelementptr i32, ptr %p, i32 %i
  %value = load i32, ptr %cell
  store i32 0, ptr %cell
  %next = add i32 %k, 16
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_block_index(i32)
declare i32 @__cuferry_block_size(i32)
