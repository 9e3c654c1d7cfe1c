; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[SAME:%.*]] = getelementptr i8, ptr %p, i32 %x
; CHECK: atomicrmw add ptr [[SAME]], i32 1
; CHECK: atomicrmw add ptr %p, i32 2
define void @f(ptr %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %x, 0
  br i1 %is_first, label %first, label %others
first:
  atomicrmw add ptr %p, i32 1 monotonic
  ret void
others:
  atomicrmw add ptr %p, i32 2 monotonic
  ret void
}
