; run: annotate-primitives pack-parameters vectorise shape-control-flow
target triple = "nvptx64-nvidia-cuda"

; The copy stores with no test.
; CHECK-LABEL: @bounded.lanes(
; CHECK: call void @cpu.all_active()
; CHECK-NOT: br i1
; CHECK: store i32
; CHECK: fired speculate-inner-block: bounded.lanes
; CHECK-NOT: fired speculate-inner-block
define ptx_kernel void @bounded(ptr %p, i32 %n) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %block = call i32 @__cuferry_block_index(i32 0)
  %first = mul i32 %block, 256
  %i = add i32 %first, %x
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %meet
work:
  store i32 %x, ptr %p
  br label %meet
meet:
  call void @__cuferry_barrier(i32 0, i32 0)
  ret void
}

define ptx_kernel void @never_meets() {
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_block_index(i32)
declare void @__cuferry_barrier(i32, i32)
