; run: expose-variables annotate-primitives pack-parameters
target triple = "nvptx64-nvidia-cuda"

; CHECK: @named = internal
@named = addrspace(1) externally_initialized global i32 0
; CHECK: c"named\00"
; CHECK-NOT: c"own\00"
@own = internal addrspace(1) global i32 0
; CHECK: @__cuferry_module = protected constant
; CHECK: c"k\00"
; CHECK: define internal void @k(
define ptx_kernel void @k() {
  store i32 1, ptr addrspace(1) @own
  ret void
}
