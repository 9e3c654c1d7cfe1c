; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define internal void @on_host(
; CHECK: call void @__assertfail
declare void @on_host() section ".cuferry.wrong_side"

; CHECK: declare void @elsewhere()
declare void @elsewhere()
