; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: @sized = internal addrspace(3) global [4 x i32] undef
@sized = external addrspace(3) global [4 x i32]
; CHECK: @dynamic = external addrspace(3) global [0 x i32]
@dynamic = external addrspace(3) global [0 x i32]
; CHECK: @global = external addrspace(1) global i32
@global = external addrspace(1) global i32
