; run: --host=x86_64
target triple = "nvptx64-nvidia-cuda"

define void @gang(ptr %p) {
  call void @doubles(ptr %p, ptr %p, ptr %p, ptr %p, ptr %p, ptr %p)
  ret void
}

; CHECK-LABEL: define internal void @doubles(
; CHECK-COUNT-8: call <16 x double> @llvm.fma.v16f64(
; CHECK-COUNT-2: store <16 x double>
declare void @doubles(ptr, ptr, ptr, ptr, ptr, ptr) "cuferry-matrix-routine"="product f64 f64 f64 f64 1 1 1 0"

; CHECK: declare void @unused(
declare void @unused(ptr, ptr, ptr) "cuferry-matrix-routine"="load 0 2 0"
