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
