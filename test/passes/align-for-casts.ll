; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: @tile = {{.*}} align 16
; CHECK: @table = {{.*}} align 8
; CHECK: @words = {{.*}} align 4
; CHECK: @dynamic = {{.*}} align 16
; CHECK: @exported = {{.*}} align 8
; CHECK: @elsewhere = {{.*}} align 4
@tile = internal addrspace(3) global [64 x float] undef, align 4
@table = addrspace(4) global [64 x i8] zeroinitializer, align 1
@words = internal addrspace(3) global [64 x float] undef, align 4
@dynamic = external addrspace(3) global [0 x i8], align 1
@exported = addrspace(1) global [3 x float] zeroinitializer, align 4
@elsewhere = external addrspace(1) global [64 x float], align 4

define void @clear(ptr %to) {
  %variable = alloca ptr
  store ptr %to, ptr %variable
  %copy = load ptr, ptr %variable
  call void @llvm.memset(ptr align 32 %copy, i8 0, i64 32, i1 false)
  ret void
}

; CHECK: %cast = alloca [8 x float], align 16
; CHECK: %plain = alloca [8 x float], align 4
define void @accesses(i64 %i) {
  %cast = alloca [8 x float], align 4
  %plain = alloca [8 x float], align 4
  call void @clear(ptr %cast)
  store float 0.0, ptr %plain, align 4
  call void @clear(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  %element = getelementptr i64, ptr addrspace(4) @table, i64 %i
  load i64, ptr addrspace(4) %element, align 8
  store float 0.0, ptr addrspace(3) @words, align 4
  store i64 0, ptr addrspace(1) @elsewhere, align 8
  ret void
}
