; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: @threadIdx
@threadIdx = external addrspace(1) global [3 x i32]
; A program's own variable of such a name stays.
; CHECK: @gridDim = addrspace(1) global
@gridDim = addrspace(1) global [3 x i32] zeroinitializer

; CHECK-LABEL: @field(
; CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
; CHECK-NEXT: load i32, ptr addrspace(1) @gridDim
define void @field() {
  load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @threadIdx, i64 4)
  load i32, ptr addrspace(1) @gridDim
  ret void
}

; CHECK-LABEL: @address(
; CHECK: [[COPY:%.*]] = alloca [3 x i32]
; CHECK: call void @use(ptr [[COPY]])
define void @address() {
  call void @use(ptr addrspacecast (ptr addrspace(1) @threadIdx to ptr))
  ret void
}

declare void @use(ptr)
