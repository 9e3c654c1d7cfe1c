; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: @named = protected addrspace(1) externally_initialized global
@named = addrspace(1) global i32 0
; CHECK: @own = internal addrspace(1) global
@own = internal addrspace(1) global i32 0
; CHECK: @dynamic.shared = external addrspace(3) global [0 x i8], align 16
@floats = external addrspace(3) global [0 x float]
; CHECK: @text = private addrspace(4) constant
@text = private constant i8 0
