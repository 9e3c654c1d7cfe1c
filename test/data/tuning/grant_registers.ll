; passes: grant-registers
; A kernel gets the limit unless it has its own, may wait for another block, or has barriers and may be large.
target triple = "nvptx64-nvidia-cuda"

@row = internal addrspace(3) global [128 x i32] undef
@square = internal addrspace(3) global [1024 x i32] undef
declare void @elsewhere()

; CHECK: @plain({{.*}}) [[GRANTED:#[0-9]+]] {
define ptx_kernel void @plain(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}

; CHECK: @small_block() [[GRANTED]] {
define ptx_kernel void @small_block() {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr i32, ptr addrspace(3) @row, i32 %i
  store i32 1, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; CHECK: @large_block() {
define ptx_kernel void @large_block() {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr i32, ptr addrspace(3) @square, i32 %i
  store i32 1, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; CHECK: @waits({{.*}}) {
define ptx_kernel void @waits(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %seen = atomicrmw add ptr addrspace(1) %flag, i32 0 monotonic
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: @calls() {
define ptx_kernel void @calls() {
  call void @elsewhere()
  ret void
}

; CHECK: @needs_many({{.*}}) {
define ptx_kernel void @needs_many(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %many = load <64 x i32>, ptr addrspace(1) %p
  store <64 x i32> %many, ptr addrspace(1) %q
  ret void
}

; CHECK: @bounded() [[BOUNDED:#[0-9]+]] {
define ptx_kernel void @bounded() "nvvm.maxntid"="128" {
  ret void
}

; CHECK: attributes [[GRANTED]] = { "nvvm.maxnreg"="64" }
; CHECK: attributes [[BOUNDED]] = { "nvvm.maxntid"="128" }
