; run: place-variables --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

@total = addrspace(1) global i32 5, section ".cuferry.managed"
@plain = addrspace(1) global i32 0

; CHECK: [[ADDRESS:%.*]] = load ptr addrspace(1), ptr addrspace(1) @total
; CHECK: store i32 1, ptr addrspace(1) [[ADDRESS]]
; CHECK: store i32 2, ptr addrspace(1) @plain
define void @f() {
  store i32 1, ptr addrspace(1) @total
  store i32 2, ptr addrspace(1) @plain
  ret void
}
