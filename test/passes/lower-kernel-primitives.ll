; run: retarget-amdgpu --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

define internal i32 @size() noinline {
  %bytes = call i32 @__cuferry_static_shared_size()
  ret i32 %bytes
}

define internal void @other() noinline {
  ret void
}

; CHECK-LABEL: @k(
; CHECK: call i32 @llvm.amdgcn.groupstaticsize()
; CHECK: call void @other()
; CHECK-NEXT: ret void
define ptx_kernel void @k() {
  call i32 @size()
  call void @other()
  call void @__cuferry_exit()
  unreachable
}

declare void @__cuferry_exit()
declare i32 @__cuferry_static_shared_size()
