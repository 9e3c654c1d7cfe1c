; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: load i32, ptr %p
; CHECK: store i32 {{.*}}, ptr %p
; CHECK: atomicrmw add ptr %q
define void @f(ptr %p, ptr %q) {
  atomicrmw add ptr %p, i32 1 syncscope("singlethread") monotonic
  atomicrmw add ptr %q, i32 1 monotonic
  ret void
}
