; passes: mark-global-pointers,resolve-address-spaces
; A constant's address can be in memory before any kernel starts.
target triple = "nvptx64-nvidia-cuda"

@constant = addrspace(4) global i32 0
@table = addrspace(1) global ptr addrspacecast (ptr addrspace(4) @constant to ptr)

; CHECK: load i32, ptr %row
define ptx_kernel void @reads(ptr %out) {
  %row = load ptr, ptr addrspace(1) @table
  %value = load i32, ptr %row
  store i32 %value, ptr %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cuferry.whole-program", i32 1}
