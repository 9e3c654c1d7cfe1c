; passes: align-variables
; Locals get the widest access that fits, dynamic shared memory 16 bytes, and other variables what is assumed of them.
target triple = "nvptx64-nvidia-cuda"

; CHECK: @tile = {{.*}} align 16
; CHECK: @words = {{.*}} align 4
; CHECK: @dynamic = {{.*}} align 16
; CHECK: @elsewhere = {{.*}} align 4
@tile = internal addrspace(3) global [64 x float] undef, align 4
@words = internal addrspace(3) global [64 x float] undef, align 4
@dynamic = external addrspace(3) global [0 x i8], align 1
@elsewhere = external addrspace(1) global [64 x float], align 4

; CHECK: %array = alloca [8 x double], align 16
; CHECK: %pair = alloca [2 x i32], align 8
; CHECK: %scalar = alloca i32, align 4
define i64 @accesses(i64 %i) {
  %array = alloca [8 x double], align 8
  %pair = alloca [2 x i32], align 4
  %scalar = alloca i32, align 4
  %element = getelementptr float, ptr addrspace(3) @tile, i64 %i
  store <4 x float> zeroinitializer, ptr addrspace(3) %element, align 16
  store float 0.0, ptr addrspace(3) @words, align 4
  store i64 0, ptr addrspace(1) @elsewhere, align 8
  ret i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @dynamic to ptr) to i64)
}
