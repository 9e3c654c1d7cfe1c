; passes: unswitch-loops
; A loop is copied for a test of a parameter, but not for one of the thread, nor with a barrier.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @uniform(
; CHECK: freeze i1 %test
; CHECK: br i1 false, label %side.else
; CHECK: br i1 true, label %side,
; CHECK: phi i32 [ %next, %latch ], [ %next.else, %latch.else ]
define ptx_kernel void @uniform(ptr %p, i32 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp eq i32 %n, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %test, label %side, label %latch
side:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store i32 %next, ptr %p
  ret void
}

; CHECK-LABEL: @divergent(
; CHECK: br i1 %test, label %side
define ptx_kernel void @divergent(ptr %p, i32 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp eq i32 %thread, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %test, label %side, label %latch
side:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store i32 %next, ptr %p
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK: br i1 %test, label %side
define ptx_kernel void @barrier(ptr %p, i32 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %test = icmp eq i32 %n, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %test, label %side, label %latch
side:
  store i32 %i, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store i32 %next, ptr %p
  ret void
}
