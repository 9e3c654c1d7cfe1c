; run: retarget --sanitize=address
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @stores(
; CHECK: call void @__asan_report_store4(
define void @stores(ptr %p) {
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @computes(
; CHECK-NEXT: ret void
define void @computes() {
  ret void
}
