; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: atomicrmw add ptr %p, i32 1 syncscope("agent")
; CHECK: fence syncscope("workgroup") seq_cst
; CHECK: load volatile <4 x i32>
; CHECK: %plain = load i128
define void @f(ptr %p) section ".cuferry.scope.device" {
  atomicrmw add ptr %p, i32 1 monotonic
  fence syncscope("block") seq_cst
  load atomic i128, ptr %p monotonic, align 16
  %plain = load i128, ptr %p
  ret void
}
