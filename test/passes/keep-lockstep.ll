; run: annotate-primitives pack-parameters
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @mirror(
; CHECK: load i32, ptr %from{{.*}} !cuferry.races
; CHECK: store i32 {{.*}} !cuferry.races
define ptx_kernel void @mirror(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %y = call i32 @__cuferry_thread_index(i32 1)
  %row = getelementptr [32 x i32], ptr %p, i32 %y
  %other = xor i32 %x, 31
  %from = getelementptr i32, ptr %row, i32 %other
  %to = getelementptr i32, ptr %row, i32 %x
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: @own_cell(
; CHECK-NOT: !cuferry.races
define ptx_kernel void @own_cell(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %y = call i32 @__cuferry_thread_index(i32 1)
  %cell = getelementptr [32 x i32], ptr %p, i32 %y, i32 %x
  %value = load i32, ptr %cell
  store i32 %value, ptr %cell
  ret void
}

; CHECK-LABEL: @with_barrier(
; CHECK-NOT: !cuferry.races
define ptx_kernel void @with_barrier(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %other = xor i32 %x, 31
  %from = getelementptr i32, ptr %p, i32 %other
  %to = getelementptr i32, ptr %p, i32 %x
  %value = load i32, ptr %from
  call void @__cuferry_barrier(i32 0, i32 0)
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: @other_field(
; CHECK-NOT: !cuferry.races
; CHECK: ret void
define ptx_kernel void @other_field(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %other = call i32 @__cuferry_thread_index(i32 1)
  %from = getelementptr [2 x i32], ptr %p, i32 %other, i32 0
  %to = getelementptr [2 x i32], ptr %p, i32 %x, i32 1
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare void @__cuferry_barrier(i32, i32)
