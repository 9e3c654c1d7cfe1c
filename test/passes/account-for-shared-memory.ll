; run: retarget-amdgpu --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

@__cuferry_named_barriers = internal addrspace(3) global [16 x i32] undef
@tile = internal addrspace(3) global [16 x i32] undef

; CHECK-LABEL: @named(
; CHECK: @llvm.memset{{.*}} @__cuferry_named_barriers
; CHECK: @llvm.amdgcn.s.barrier
define ptx_kernel void @named() {
  store i32 1, ptr addrspace(3) @__cuferry_named_barriers
  ret void
}

; CHECK-LABEL: @plain(
; CHECK-NEXT: store i32 1
define ptx_kernel void @plain() {
  store i32 1, ptr addrspace(3) @tile
  ret void
}
