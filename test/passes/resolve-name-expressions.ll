; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: @counter = dso_local addrspace(1) externally_initialized global i32 7
; CHECK-NOT: __cuferry_expression_
; CHECK: define dso_local ptx_kernel void @_Z5scaleIfEvv()
; CHECK: !{!"_Z5scaleIfEvv"}
; CHECK: !{!"counter"}
@counter = internal addrspace(1) global i32 7
@__cuferry_expression_0 = addrspace(1) global ptr @_Z5scaleIfEvv
@__cuferry_expression_1 = addrspace(1) global ptr addrspacecast (ptr addrspace(1) @counter to ptr)

define internal ptx_kernel void @_Z5scaleIfEvv() {
  ret void
}
