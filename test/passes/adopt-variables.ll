; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: @status = addrspace(1) externally_initialized global i32 7, align 16
@status = global i32 7, align 16
; CHECK: @table = addrspace(4) externally_initialized global i32 1
@table = addrspace(4) global i32 1
; CHECK: @both = addrspace(1) externally_initialized global i32 0, section ".cuferry.managed"
@both = addrspace(1) global i32 0
; CHECK: @own = internal addrspace(1) global i32 0
@own = internal global i32 0
; CHECK: @tile = addrspace(3) global i32 undef
@tile = addrspace(3) global i32 undef

; CHECK: load i32, ptr addrspacecast (ptr addrspace(1) @status to ptr)
define i32 @read() {
  %value = load i32, ptr @status
  ret i32 %value
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @both, !"managed", i32 1}
