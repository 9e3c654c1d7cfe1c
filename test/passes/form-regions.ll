; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes lower-primitives
target triple = "nvptx64-nvidia-cuda"

; What a gang has loaded passes the barrier in its frame.
; CHECK-LABEL: @all_meet.lanes(
; CHECK-NOT: @cpu.suspend
; CHECK: store <16 x i32> {{.*}} !alias.scope
; CHECK-NOT: @cpu.suspend
; CHECK: load <16 x i32>, {{.*}} !alias.scope
define ptx_kernel void @all_meet(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %cell = getelementptr i32, ptr %p, i32 %x
  %value = load i32, ptr %cell
  call void @__cuferry_barrier(i32 0, i32 0)
  store i32 %value, ptr %cell
  ret void
}

; CHECK-LABEL: @some_rows_meet.lanes(
; CHECK: @cpu.suspend
define ptx_kernel void @some_rows_meet() {
  %y = call i32 @__cuferry_thread_index(i32 1)
  %odd = trunc i32 %y to i1
  br i1 %odd, label %meet, label %end
meet:
  call void @__cuferry_barrier(i32 0, i32 0)
  br label %end
end:
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare void @__cuferry_barrier(i32, i32)
