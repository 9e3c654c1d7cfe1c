; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; 512 is wait_shuffle.
; CHECK-LABEL: @in_other_iterations.lanes(
; CHECK: select i1 {{%.*}}, i32 512,
define ptx_kernel void @in_other_iterations(i32 %n) {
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
  ret void
}

; CHECK-LABEL: @among_active_lanes.lanes(
; CHECK-NOT: call void @cpu.suspend
define ptx_kernel void @among_active_lanes(i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mine = icmp eq i32 %k, %x
  br i1 %mine, label %shuffle, label %latch
shuffle:
  %mask = call i64 @__cuferry_active_mask()
  call i32 @__cuferry_shuffle(i64 %mask, i32 %x, i32 0)
  br label %latch
latch:
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_shuffle(i64, i32, i32)
declare i64 @__cuferry_active_mask()
