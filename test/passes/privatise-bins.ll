; run: annotate-primitives pack-parameters privatise-atomics
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @histogram(
; CHECK: atomicrmw add {{.*}} syncscope("singlethread")
; CHECK: atomicrmw add {{.*}} syncscope("private")
define ptx_kernel void @histogram(ptr %bins, ptr %data) {
  %x = load i32, ptr %data
  %i = zext i32 %x to i64
  %bin = getelementptr i32, ptr %bins, i64 %i
  atomicrmw add ptr %bin, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @two_types(
; CHECK-NOT: "singlethread"
define ptx_kernel void @two_types(ptr %bins, ptr %data) {
  %x = load i32, ptr %data
  %i = zext i32 %x to i64
  %bin = getelementptr i32, ptr %bins, i64 %i
  atomicrmw add ptr %bin, i32 1 monotonic
  atomicrmw fadd ptr %bin, float 1.0 monotonic
  ret void
}
