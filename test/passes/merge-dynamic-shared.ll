; run:
target triple = "nvptx64-nvidia-cuda"

@floats = external addrspace(3) global [0 x float]
@ints = external addrspace(3) global [0 x i32]
@fixed = internal addrspace(3) global i32 undef

; CHECK: store i32 1, ptr addrspace(3) @floats
; CHECK: store i32 2, ptr addrspace(3) @fixed
define void @f() {
  store i32 1, ptr addrspace(3) @ints
  store i32 2, ptr addrspace(3) @fixed
  ret void
}
