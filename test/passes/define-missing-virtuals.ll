; run: --platform=nvidia
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define internal void @__cxa_pure_virtual(
; CHECK: call void @__assertfail
declare void @__cxa_pure_virtual()

; A program's own definition stays.
; CHECK-LABEL: define void @__cxa_deleted_virtual(
; CHECK-NEXT: ret void
define void @__cxa_deleted_virtual() {
  ret void
}
