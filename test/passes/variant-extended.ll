; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK: "target-cpu"="x86-64-v4"
; CHECK: fired variant-extended: computes
; CHECK-NOT: fired variant-extended
define ptx_kernel void @computes() {
  %x = call i32 @__cuferry_thread_index(i32 0)
  ret void
}

define ptx_kernel void @streams(ptr %p) {
  store i32 0, ptr %p
  ret void
}

declare i32 @__cuferry_thread_index(i32)
