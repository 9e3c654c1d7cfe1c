; run: annotate-primitives pack-parameters
target triple = "nvptx64-nvidia-cuda"

; The reader is in another branch, and hears of the sum through a barrier that the writer does not wait at.
; CHECK-LABEL: @arrives(
; CHECK: atomicrmw add {{.*}} syncscope("private")
; CHECK: read:
; CHECK: call void %
; CHECK: load i32
define ptx_kernel void @arrives(ptr %p, i1 %adds) {
  br i1 %adds, label %add, label %read
add:
  atomicrmw add ptr %p, i32 1 monotonic
  call void @__cuferry_barrier_arrive(i32 1, i32 64)
  ret void
read:
  call void @__cuferry_barrier(i32 1, i32 64)
  load i32, ptr %p
  ret void
}

; CHECK-LABEL: @fenced(
; CHECK-NOT: "private"
define ptx_kernel void @fenced(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic
  fence seq_cst
  ret void
}

; CHECK-LABEL: @uses_result(
; CHECK-NOT: "private"
define ptx_kernel void @uses_result(ptr %p, ptr %q) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  store i32 %old, ptr %q
  ret void
}

declare void @__cuferry_barrier(i32, i32)
declare void @__cuferry_barrier_arrive(i32, i32)
