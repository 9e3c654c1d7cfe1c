; run: retarget-amdgpu link-device-libraries --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @k(
; CHECK-NOT: store i32 1
; CHECK: store i32 2
; CHECK: @llvm.amdgcn.s.barrier
; CHECK: store i32 3
define ptx_kernel void @k(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  call void @__cuferry_barrier(i32 0, i32 0)
  store i32 3, ptr %p
  ret void
}

declare void @__cuferry_barrier(i32, i32)
