; run: --host=aarch64
target triple = "nvptx64-nvidia-cuda"

; CHECK: load atomic i32, ptr %p acquire
; CHECK: store atomic i32 0, ptr %p release
; CHECK: atomicrmw xchg ptr %p, i32 0 acq_rel
; CHECK: cmpxchg ptr %p, i32 0, i32 1 acq_rel acquire
; CHECK: atomicrmw add ptr %p, i32 1 seq_cst
; CHECK: atomicrmw add ptr %p, i32 1 syncscope("singlethread") monotonic
define void @f(ptr %p) {
  %loaded = load atomic i32, ptr %p monotonic, align 4
  store atomic i32 0, ptr %p monotonic, align 4
  %old = atomicrmw xchg ptr %p, i32 0 monotonic
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  %strong = atomicrmw add ptr %p, i32 1 seq_cst
  %own = atomicrmw add ptr %p, i32 1 syncscope("singlethread") monotonic
  ret void
}
