; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @f(
; CHECK: call ptr @cpu.gang()
; CHECK: load i32, {{.*}} !invariant.load
; CHECK-NEXT: call void @cpu.suspend(i32 4)
; CHECK-NEXT: call void @own()
define void @f() {
  %x = call i32 @__cuferry_thread_index(i32 0)
  call void @__cuferry_barrier(i32 0, i32 0)
  call void @own()
  ret void
}

declare void @own()

declare i32 @__cuferry_thread_index(i32)
declare void @__cuferry_barrier(i32, i32)
