; run: annotate-primitives pack-parameters
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @fill(
; CHECK-NOT: phi
; CHECK: call void @fill.in_order(
define ptx_kernel void @fill(ptr %p, i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  %blocks = call i32 @__cuferry_grid_size(i32 0)
  %threads = call i32 @__cuferry_block_size(i32 0)
  %step = mul i32 %blocks, %threads
  br label %loop
loop:
  %k = phi i32 [ %x, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %p, i32 %k
  store i32 0, ptr %cell
  %next = add i32 %k, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; The store after the loop must not be repeated.
; CHECK-LABEL: @then_stores(
; CHECK: %k = phi
define ptx_kernel void @then_stores(ptr %p, i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  %blocks = call i32 @__cuferry_grid_size(i32 0)
  %threads = call i32 @__cuferry_block_size(i32 0)
  %step = mul i32 %blocks, %threads
  br label %loop
loop:
  %k = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = add i32 %k, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  store i32 %next, ptr %p
  ret void
}

; CHECK-LABEL: @keeps_a_sum(
; CHECK: %k = phi
define ptx_kernel void @keeps_a_sum(ptr %p, i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  %blocks = call i32 @__cuferry_grid_size(i32 0)
  %threads = call i32 @__cuferry_block_size(i32 0)
  %step = mul i32 %blocks, %threads
  br label %loop
loop:
  %k = phi i32 [ %x, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %larger, %loop ]
  %larger = add i32 %sum, %k
  store i32 %larger, ptr %p
  %next = add i32 %k, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_block_size(i32)
declare i32 @__cuferry_grid_size(i32)
