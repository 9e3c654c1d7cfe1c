; run:
target triple = "nvptx64-nvidia-cuda"

define void @f() {
  %x = call i32 @__cuferry_thread_index(i32 0)
  call void @__cuferry_barrier(i32 0, i32 0)
  ret void
}

; CHECK: declare void @own(){{$}}
declare void @own()

; CHECK: speculatable willreturn memory(none)
; CHECK-NEXT: declare i32 @__cuferry_thread_index
; CHECK: Function Attrs: convergent nounwind{{$}}
; CHECK-NEXT: declare void @__cuferry_barrier

declare i32 @__cuferry_thread_index(i32)
declare void @__cuferry_barrier(i32, i32)
