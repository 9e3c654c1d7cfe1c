; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: call void @__cuferry_trap()
; CHECK: call void @llvm.donothing()
define void @f() {
  call void @llvm.trap()
  call void @llvm.donothing()
  ret void
}
