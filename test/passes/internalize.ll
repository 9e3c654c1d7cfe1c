; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: @named = addrspace(1) externally_initialized global
@named = addrspace(1) externally_initialized global i32 0
; CHECK: @table = internal addrspace(1) global
@table = addrspace(1) global i32 0

; CHECK: define internal void @f(
define void @f() {
  ret void
}

; CHECK: define ptx_kernel void @k(
define ptx_kernel void @k() {
  ret void
}
