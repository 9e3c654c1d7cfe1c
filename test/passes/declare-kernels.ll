; run: --platform=nvidia
target triple = "nvptx64-nvidia-cuda"

; CHECK: declare ptx_kernel void @kernel(){{$}}
declare void @kernel() section ".cuferry.kernel"
; CHECK: declare void @function()
declare void @function()
