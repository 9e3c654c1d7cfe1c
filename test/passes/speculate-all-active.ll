; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; A full gang stores with no mask in a second copy.
; CHECK-LABEL: @k.lanes(
; CHECK: @llvm.masked.store
; CHECK: store <16 x i32>
; CHECK: fired speculate-all-active: k.lanes
; CHECK-NOT: fired speculate-all-active
define ptx_kernel void @k(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %i = zext i32 %x to i64
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 %x, ptr %cell
  ret void
}

; Its gang may split, and could then not start again.
define ptx_kernel void @in_both_arms() {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %odd = trunc i32 %x to i1
  br i1 %odd, label %one, label %other
one:
  call i32 @__cuferry_shuffle(i64 4294967295, i32 %x, i32 0)
  ret void
other:
  call i32 @__cuferry_shuffle(i64 4294967295, i32 %x, i32 1)
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare i32 @__cuferry_shuffle(i64, i32, i32)
