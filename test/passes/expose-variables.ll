; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: @tile = internal addrspace(3) global
@tile = internal addrspace(3) global i32 undef
; CHECK: @named = dso_local externally_initialized global i32 0 #0
@named = internal addrspace(4) externally_initialized global i32 0
; CHECK: @own = internal global i32 0{{$}}
@own = internal addrspace(1) global i32 0
; CHECK: attributes #0 = { "cuferry-space"="4" }
