; run: annotate-primitives pack-parameters lower-primitives make-resumable add-gang-parameter
target triple = "nvptx64-nvidia-cuda"

; A strip of blocks ends with wait_done.
; CHECK-LABEL: define internal i32 @never_waits.block(
; CHECK: ret i32 2
define ptx_kernel void @never_waits() {
  ret void
}

; CHECK-LABEL: define internal i32 @waits.block(
; CHECK: store i32 4,
; CHECK: ret i32 %
define ptx_kernel void @waits() {
  call void @__cuferry_barrier(i32 0, i32 0)
  ret void
}

declare void @__cuferry_barrier(i32, i32)
