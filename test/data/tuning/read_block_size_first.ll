; passes: read-block-size-first
; The size comes before the index.
target triple = "nvptx64-nvidia-cuda"

; CHECK: %size = call
; CHECK-NEXT: %index = call
define i32 @first() {
  %index = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %start = mul i32 %index, %size
  ret i32 %start
}
