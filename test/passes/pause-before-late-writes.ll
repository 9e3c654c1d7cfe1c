; run:
target triple = "nvptx64-nvidia-cuda"

@cell = internal addrspace(3) global i32 undef

; CHECK-LABEL: @late(
; CHECK: load i32
; CHECK-NEXT: call void @cpu.suspend(i32 8192)
define void @late() {
  call void @__cuferry_barrier(i32 0, i32 0)
  %value = load i32, ptr addrspace(3) @cell
  %other = call i32 @__cuferry_shuffle(i64 -1, i32 %value, i32 0)
  store i32 %other, ptr addrspace(3) @cell
  ret void
}

; CHECK-LABEL: @after_a_barrier(
; CHECK-NOT: call void @cpu.suspend
define void @after_a_barrier() {
  %value = load i32, ptr addrspace(3) @cell
  %other = call i32 @__cuferry_shuffle(i64 -1, i32 %value, i32 0)
  call void @__cuferry_barrier(i32 0, i32 0)
  store i32 %other, ptr addrspace(3) @cell
  ret void
}

declare i32 @__cuferry_shuffle(i64, i32, i32)
declare void @__cuferry_barrier(i32, i32)
