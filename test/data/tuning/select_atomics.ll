; passes: function(mark-plain-atomics),always-inline,function(select-atomics)
; CUDA's functions lose their order and atomics that asked for one keep it; scoped atomics name their memory if known.
target triple = "nvptx64-nvidia-cuda"

@counter = internal addrspace(3) global float undef

define internal i32 @_ZL12__iAtomicCASPiii(ptr %p, i32 %expected, i32 %wanted) alwaysinline {
  %pair = cmpxchg ptr %p, i32 %expected, i32 %wanted seq_cst seq_cst
  %old = extractvalue { i32, i1 } %pair, 0
  ret i32 %old
}

define internal void @_ZL12__iAtomicAddPii(ptr %p, i32 %addend) alwaysinline {
  atomicrmw add ptr %p, i32 %addend seq_cst
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK: atomicrmw add ptr %p, i32 5 monotonic
; CHECK: atomicrmw add ptr %p, i32 6 seq_cst
; CHECK: asm sideeffect "atom.global.cas.b32 $0, [$1], $2, $3;", "=r,l,r,r,~{memory}"({{.*}}, i32 1, i32 2)
; CHECK: cmpxchg ptr %p, i32 3, i32 4 seq_cst
; CHECK: asm sideeffect "atom.sys.global.add.u64 $0, [$1], $2;", "=l,l,l,~{memory}"
; CHECK: asm sideeffect "atom.cta.shared.add.f32 $0, [$1], $2;", "=f,l,f,~{memory}"
; CHECK: call i32 @llvm.nvvm.atomic.max.gen.i.cta
; CHECK: call i32 @llvm.nvvm.atomic.add.gen.i.cta{{.*}}(ptr %either
define ptx_kernel void @kernel(ptr %p, i1 %c) {
  call void @_ZL12__iAtomicAddPii(ptr %p, i32 5)
  atomicrmw add ptr %p, i32 6 seq_cst
  call i32 @_ZL12__iAtomicCASPiii(ptr %p, i32 1, i32 2)
  cmpxchg ptr %p, i32 3, i32 4 seq_cst seq_cst
  call i64 @llvm.nvvm.atomic.add.gen.i.sys(ptr %p, i64 1)
  %shared = addrspacecast ptr addrspace(3) @counter to ptr
  call float @llvm.nvvm.atomic.add.gen.f.cta(ptr %shared, float 1.0)
  call i32 @llvm.nvvm.atomic.max.gen.i.cta(ptr %p, i32 1)
  %either = select i1 %c, ptr %p, ptr %shared
  call i32 @llvm.nvvm.atomic.add.gen.i.cta(ptr %either, i32 1)
  ret void
}
