; run:
target triple = "nvptx64-nvidia-cuda"

@count = external addrspace(1) global i32
@count__static__1f = addrspace(1) global i32 0
@own = addrspace(1) global i32 0
@own__static__1f = addrspace(1) global i32 0

; CHECK: store i32 1, ptr addrspace(1) @count__static__1f
; CHECK: store i32 2, ptr addrspace(1) @own,
define void @f() {
  store i32 1, ptr addrspace(1) @count
  store i32 2, ptr addrspace(1) @own
  ret void
}
