; run: annotate-primitives pack-parameters vectorise shape-control-flow
target triple = "nvptx64-nvidia-cuda"

; The thread's index cannot wrap within a gang, so the store needs no fallback.
; CHECK-LABEL: @plain.lanes(
; CHECK-NOT: llvm.cttz
; CHECK: store <16 x i32>
; CHECK-NOT: llvm.cttz
define ptx_kernel void @plain(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %i = sext i32 %x to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 %x, ptr %cell
  ret void
}

; This one may pass from INT_MAX to INT_MIN, and is then stored lane by lane.
; CHECK-LABEL: @may_wrap.lanes(
; CHECK: icmp slt i32
; CHECK: llvm.cttz
define ptx_kernel void @may_wrap(ptr %p, i32 %first) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %key = add i32 %first, %x
  %i = sext i32 %key to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 %x, ptr %cell
  ret void
}

declare i32 @__cuferry_thread_index(i32)
