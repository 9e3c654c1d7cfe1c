; run: annotate-primitives pack-parameters vectorise shape-control-flow
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @even_steps.lanes(
; CHECK-DAG: call i1 @cpu.holds_in_all(
; CHECK-DAG: call void @cpu.all_active()
; CHECK: fired peel-full-iterations: even_steps.lanes
; CHECK-NOT: fired peel-full-iterations
define ptx_kernel void @even_steps(ptr %p, i32 %n) {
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
  %next = add i32 %k, 32
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define ptx_kernel void @loaded_steps(ptr %p, i32 %n) {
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
  %next = add i32 %k, %value
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_block_index(i32)
declare i32 @__cuferry_block_size(i32)
