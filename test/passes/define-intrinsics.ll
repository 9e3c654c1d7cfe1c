; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @f
define void @f(i32 %mode, i1 %p) {
  ; CHECK: call { i32, i1 } @cuferry.nvvm.vote.sync(i32 -1, i32 %mode, i1 %p)
  %vote = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 %mode, i1 %p)
  ; CHECK: call i32 @llvm.nvvm.match.any.sync.i32
  %peers = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 %mode)
  ret void
}

declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1)

; CHECK-NOT: shfl
; CHECK: define internal { i32, i1 } @cuferry.nvvm.vote.sync
; CHECK-NOT: shfl
