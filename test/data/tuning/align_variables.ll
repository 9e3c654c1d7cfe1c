; passes: align-variables
; Locals get the widest access that fits. Variables and the copies of parameters get what is assumed of them.
target triple = "nvptx64-nvidia-cuda"

; CHECK: @tile = {{.*}} align 16
; CHECK: @words = {{.*}} align 4
; CHECK: @elsewhere = {{.*}} align 4
@tile = internal addrspace(3) global [64 x float] undef, align 4
@words = internal addrspace(3) global [64 x float] undef, align 4
@elsewhere = external addrspace(1) global [64 x float], align 4

; CHECK: %array = alloca [8 x double], align 16
; CHECK: %pair = alloca [2 x i32], align 8
; CHECK: %scalar = alloca i32, align 4
; CHECK: %copy = alloca [8 x i32], align 4
; CHECK: %cast_copy = alloca [8 x i32], align 8
define void @accesses(i64 %i) {
  %array = alloca [8 x double], align 8
  %pair = alloca [2 x i32], align 4
  %scalar = alloca i32, align 4
  %copy = alloca [8 x i32], align 4, !cuferry.parameter !{}
  %cast_copy = alloca [8 x i32], align 4, !cuferry.parameter !{}
  store i64 0, ptr %cast_copy, align 8
  %element = getelementptr float, ptr addrspace(3) @tile, i64 %i
  store <4 x float> zeroinitializer, ptr addrspace(3) %element, align 16
  store float 0.0, ptr addrspace(3) @words, align 4
  store i64 0, ptr addrspace(1) @elsewhere, align 8
  ret void
}
