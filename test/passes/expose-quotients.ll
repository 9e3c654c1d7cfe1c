; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @k.lanes(
; CHECK: lshr i32 %x, 4
; CHECK: shl i32 {{%.*}}, 1
; CHECK: %odd = and i32 %shifted, 7
define ptx_kernel void @k() {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %shifted = lshr i32 %x, 3
  %even = and i32 %shifted, -2
  %odd = and i32 %shifted, 7
  ret void
}

declare i32 @__cuferry_thread_index(i32)
