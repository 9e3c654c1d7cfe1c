; run: --host=aarch64
target triple = "nvptx64-nvidia-cuda"

@cell = addrspace(3) global i32 undef

; CHECK-LABEL: @hand_over(
; CHECK-NEXT: load volatile i32, ptr %flag
; CHECK-NEXT: fence acquire
; CHECK-NEXT: load i32, ptr %data
; CHECK-NEXT: fence release
; CHECK-NEXT: store volatile i32 %value, ptr %flag
define void @hand_over(ptr %flag, ptr %data) {
  %ready = load volatile i32, ptr %flag
  %value = load i32, ptr %data
  store volatile i32 %value, ptr %flag
  ret void
}

; CHECK-LABEL: @within_the_block(
; CHECK-NOT: {{^ *fence}}
define void @within_the_block() {
  %own = alloca i32
  %value = load volatile i32, ptr addrspace(3) @cell
  store volatile i32 %value, ptr %own
  ret void
}
