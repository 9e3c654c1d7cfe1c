; run: annotate-primitives pack-parameters keep-lockstep
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @shift(
; CHECK: call void @cpu.suspend(i32 256)
; CHECK-NEXT: load i32
; CHECK-NEXT: call void @cpu.suspend(i32 256)
; CHECK-NEXT: store i32
define ptx_kernel void @shift(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %to = getelementptr i32, ptr %p, i32 %x
  %from = getelementptr i32, ptr %to, i32 1
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: @fields(
; CHECK-NOT: call void @cpu.suspend
define ptx_kernel void @fields(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %to = getelementptr [2 x i32], ptr %p, i32 %x
  %from = getelementptr i32, ptr %to, i32 1
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

declare i32 @__cuferry_thread_index(i32)
