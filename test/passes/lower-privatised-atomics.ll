; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: "private"
; CHECK: fadd float
; CHECK: atomicrmw add ptr %q
define void @f(ptr %p, ptr %q) {
  atomicrmw fadd ptr %p, float 1.0 syncscope("private") monotonic
  atomicrmw add ptr %q, i32 1 monotonic
  ret void
}
