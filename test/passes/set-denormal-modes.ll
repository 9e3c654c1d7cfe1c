; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: @flushing() #0
define ptx_kernel void @flushing() "cuferry-flush-denormals" {
  ret void
}

; CHECK: @exact() #1
define ptx_kernel void @exact() {
  ret void
}

; CHECK: @called() #2
define void @called() {
  ret void
}

; CHECK: #0 = {{.*}} "denormal-fp-math-f32"="preserve-sign,preserve-sign"
; CHECK: #1 = { "denormal-fp-math-f32"="ieee,ieee"
; CHECK: #2 = { "denormal-fp-math-f32"="dynamic,dynamic"
