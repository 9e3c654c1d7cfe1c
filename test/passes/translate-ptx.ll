; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @f(
; CHECK: add i32 %x, 7
; CHECK: call i32 @__cuferry_thread_index(i32 1)
; CHECK: call void @cuferry.error.0()
; CHECK: call void @ordinary()
define void @f(i32 %x) {
  call i32 asm "add.s32 $0, $1, 7;", "=r,r"(i32 %x)
  call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  call void asm sideeffect "no.such.instruction;", ""()
  call void @ordinary()
  ret void
}

declare void @ordinary()
