; passes: resolve-address-spaces
; Shared and global accesses get their space. Local ones stay generic.
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global i32 undef

; CHECK-NOT: freeze
; CHECK: load i32, ptr addrspace(1)
; CHECK: store i32 %value, ptr addrspace(3) @tile
; CHECK: store i32 %value, ptr %local
define ptx_kernel void @spaces(ptr %in) {
  %local = alloca i32
  %value = load i32, ptr %in
  store i32 %value, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i32 %value, ptr %local
  ret void
}

; CHECK-LABEL: @fragment(
; CHECK-NOT: load i8
; CHECK: @llvm.nvvm.wmma.m8n8k32.load.a.row.s4.p3(ptr addrspace(3) %tile)
; CHECK: @llvm.nvvm.wmma.m8n8k32.load.a.row.s4.p0(ptr %unknown)
define void @fragment(ptr addrspace(3) %tile, ptr %unknown) {
  %generic = addrspacecast ptr addrspace(3) %tile to ptr
  call i32 @llvm.nvvm.wmma.m8n8k32.load.a.row.s4(ptr %generic)
  call i32 @llvm.nvvm.wmma.m8n8k32.load.a.row.s4(ptr %unknown)
  ret void
}
