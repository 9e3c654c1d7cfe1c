; run: annotate-primitives pack-parameters
target triple = "nvptx64-nvidia-cuda"

@first = internal addrspace(3) global i32 undef
@second = internal addrspace(3) global [16 x i32] undef
@global = internal global i32 0

; CHECK-LABEL: @k(
; CHECK-NOT: @first
; CHECK: getelementptr inbounds i8, ptr {{%.*}}, i64 64
; CHECK-NOT: @second
; CHECK: store i32 3, ptr @global
define ptx_kernel void @k() {
  store i32 1, ptr addrspace(3) @first
  store i32 2, ptr addrspace(3) @second
  store i32 3, ptr @global
  ret void
}
