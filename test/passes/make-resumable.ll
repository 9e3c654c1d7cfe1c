; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @waits(
; CHECK: switch i32
; CHECK: %value = load i32
; CHECK: store i32 %value, {{.*}} !alias.scope
; CHECK: [[KEPT:%.*]] = load i32, {{.*}} !alias.scope
; CHECK: store i32 [[KEPT]]
define void @waits(ptr %p) {
  %value = load i32, ptr %p
  call void @cpu.suspend(i32 4)
  store i32 %value, ptr %p
  ret void
}

; CHECK-LABEL: @never_waits(
; CHECK-NEXT: ret void
define void @never_waits() {
  ret void
}

declare void @cpu.suspend(i32)
