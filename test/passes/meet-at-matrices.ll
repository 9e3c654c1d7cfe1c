; run: translate-ptx annotate-primitives pack-parameters vectorise divide-warps keep-fragments-in-memory shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; Only a warp that may split needs the meetings, and its product is still a call.
; CHECK-LABEL: @may_split.lanes(
; CHECK: call void @cpu.matrix.product
; CHECK-NOT: fired meet-at-matrices: stays_whole
; CHECK: fired meet-at-matrices: may_split
; CHECK-NOT: fired meet-at-matrices: stays_whole
define ptx_kernel void @may_split(ptr %p, i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mine = icmp eq i32 %k, %x
  br i1 %mine, label %shuffle, label %latch
shuffle:
  call i32 @__cuferry_shuffle(i64 4294967295, i32 %x, i32 0)
  br label %latch
latch:
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  %d = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"(i32 %x, i32 1, i32 0, i32 0)
  %d0 = extractvalue {i32, i32} %d, 0
  store i32 %d0, ptr %p
  ret void
}

define ptx_kernel void @stays_whole(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %d = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"(i32 %x, i32 1, i32 0, i32 0)
  %d0 = extractvalue {i32, i32} %d, 0
  store i32 %d0, ptr %p
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_shuffle(i64, i32, i32)
