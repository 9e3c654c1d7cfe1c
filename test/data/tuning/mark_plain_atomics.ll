; passes: mark-plain-atomics
; Only clang's own functions for CUDA's relaxed atomics lose their order, and not the exchanges among them.
target triple = "nvptx64-nvidia-cuda"

; CHECK: atomicrmw add ptr %p, i32 1 monotonic
define internal void @_ZL12__iAtomicAddPii(ptr %p) {
  atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}

; CHECK: cmpxchg {{.*}} seq_cst seq_cst, {{.*}}!cuferry.plain
define internal void @_ZL12__iAtomicCASPiii(ptr %p) {
  cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
  ret void
}

; CHECK: atomicrmw xchg ptr %p, i32 1 seq_cst
define internal void @_ZL13__iAtomicExchPii(ptr %p) {
  atomicrmw xchg ptr %p, i32 1 seq_cst
  ret void
}

; CHECK: atomicrmw add ptr %p, i32 1 seq_cst
; CHECK-NOT: !cuferry.plain
define internal void @_ZL11myAtomicAddPii(ptr %p) {
  atomicrmw add ptr %p, i32 1 seq_cst
  cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
  ret void
}
