; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @one_address.lanes(
; CHECK: @llvm.vector.reduce.add
define ptx_kernel void @one_address(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  atomicrmw add ptr %p, i32 %x monotonic
  ret void
}

; CHECK-LABEL: @own_addresses.lanes(
; CHECK-NOT: call {{.*}} @llvm.vector.reduce.add
define ptx_kernel void @own_addresses(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %i = zext i32 %x to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  atomicrmw add ptr %cell, i32 %x monotonic
  ret void
}

declare i32 @__cuferry_thread_index(i32)
