; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: target triple = "amdgcn-amd-amdhsa"
; CHECK: define void @f(ptr %p)
; CHECK: alloca i32, align 4, addrspace(5)
define void @f(ptr %p) {
  %own = alloca i32
  ret void
}

; CHECK: define protected amdgpu_kernel void @k(ptr addrspace(1)
define ptx_kernel void @k(ptr %p) {
  ret void
}
