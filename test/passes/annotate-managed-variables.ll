; run: --platform=nvidia
target triple = "nvptx64-nvidia-cuda"

; CHECK: @managed = addrspace(1) global i32 0{{$}}
@managed = addrspace(1) global i32 0, section ".cuferry.managed"
@plain = addrspace(1) global i32 0
; CHECK: !nvvm.annotations = !{!0}
; CHECK: !0 = !{ptr addrspace(1) @managed, !"managed", i32 1}
