; run: annotate-primitives pack-parameters keep-lockstep vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; Reads need no step between them. 65792 is wait_step with the number 1.
; CHECK-LABEL: @rows.lanes(
; CHECK-NOT: call void @cpu.suspend
; CHECK: call void @cpu.suspend(i32 65792)
; CHECK-NOT: call void @cpu.suspend
define ptx_kernel void @rows(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %y = call i32 @__cuferry_thread_index(i32 1)
  %above = getelementptr [16 x i32], ptr %p, i32 0, i32 %x
  %left = getelementptr [16 x i32], ptr %p, i32 %y, i32 0
  %cell = getelementptr [16 x i32], ptr %p, i32 %y, i32 %x
  %a = load i32, ptr %above
  %b = load i32, ptr %left
  %sum = add i32 %a, %b
  store i32 %sum, ptr %cell
  ret void
}

; Steps come before the read, the write and the next iteration.
; CHECK-LABEL: @in_loop.lanes(
; CHECK: call void @cpu.suspend(i32 65792)
; CHECK: call void @cpu.suspend(i32 131328)
; CHECK: call void @cpu.suspend(i32 196864)
; CHECK-NOT: call void @cpu.suspend
define ptx_kernel void @in_loop(ptr %p, i32 %n) {
entry:
  %x = call i32 @__cuferry_thread_index(i32 0)
  %y = call i32 @__cuferry_thread_index(i32 1)
  %cell = getelementptr [16 x i32], ptr %p, i32 %y, i32 %x
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %from = getelementptr [16 x i32], ptr %p, i32 %k, i32 %x
  %value = load i32, ptr %from
  store i32 %value, ptr %cell
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}

; Here a gang is as wide as a warp.
; CHECK-LABEL: @one_row.lanes(
; CHECK-NOT: call void @cpu.suspend
; CHECK: <32 x i32>
; CHECK-NOT: call void @cpu.suspend
define ptx_kernel void @one_row(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %to = getelementptr i32, ptr %p, i32 %x
  %from = getelementptr i32, ptr %to, i32 1
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

declare i32 @__cuferry_thread_index(i32)
