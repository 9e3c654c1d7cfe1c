; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @k.lanes(
; CHECK-COUNT-2: store i32
; CHECK: call void @llvm.memcpy{{.*}} i64 %
; Gangs are not warps here, so the lane comes from the rank.
; CHECK: and i32 {{%.*}}, 31
define ptx_kernel void @k(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  call i32 @__cuferry_lane_index()
  ret void
}

declare i32 @__cuferry_lane_index()
