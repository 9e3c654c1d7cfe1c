; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @shares(
; CHECK-NEXT: call void @cpu.suspend(i32 256)
; CHECK-NEXT: store volatile
; CHECK-NEXT: call void @cpu.suspend(i32 256)
define void @shares(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @keeps_to_itself(
; CHECK-NOT: call void @cpu.suspend
define void @keeps_to_itself() {
  %own = alloca i32
  store volatile i32 1, ptr %own
  ret void
}
