; run: retarget-amdgpu link-device-libraries --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

define internal void @own() {
  ret void
}

; CHECK-LABEL: @k(
; CHECK: @llvm.amdgcn.workitem.id.x
; CHECK: call void @own()
define ptx_kernel void @k() {
  %x = call i32 @__cuferry_thread_index(i32 0)
  call void @own()
  ret void
}

declare i32 @__cuferry_thread_index(i32)
