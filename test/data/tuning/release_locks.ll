; passes: release-locks
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @before_barrier(
; CHECK: store volatile i32 7, ptr %data
; CHECK-NEXT: atomicrmw xchg ptr %lock, i32 0 monotonic
define void @before_barrier(ptr %lock, ptr %data) {
entry:
  br label %spin
spin:
  %old = atomicrmw xchg ptr %lock, i32 1 seq_cst
  %taken = icmp ne i32 %old, 0
  br i1 %taken, label %spin, label %inside
inside:
  store volatile i32 7, ptr %data
  store volatile i32 0, ptr %lock
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; CHECK-LABEL: @without_barrier(
; CHECK: store volatile i32 0, ptr %lock
define void @without_barrier(ptr %lock) {
entry:
  br label %spin
spin:
  %old = atomicrmw xchg ptr %lock, i32 1 seq_cst
  %taken = icmp ne i32 %old, 0
  br i1 %taken, label %spin, label %inside
inside:
  store volatile i32 0, ptr %lock
  ret void
}

; CHECK-LABEL: @without_loop(
; CHECK: store i32 0, ptr %word
define void @without_loop(ptr %word) {
  cmpxchg ptr %word, i32 0, i32 1 seq_cst seq_cst
  store i32 0, ptr %word
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
