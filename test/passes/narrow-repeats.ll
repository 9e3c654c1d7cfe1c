; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes coalesce-clusters
target triple = "nvptx64-nvidia-cuda"

; The scale is of two lanes, and the factor of one.
; CHECK-LABEL: @scaled.lanes(
; CHECK: sitofp <8 x i32>
; CHECK: uitofp <16 x i32>
; CHECK: fmul <16 x float>
define ptx_kernel void @scaled(ptr %scales, ptr %out) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %t = zext i32 %x to i64
  %pair = lshr i64 %t, 1
  %cell = getelementptr i32, ptr %scales, i64 %pair
  %number = load i32, ptr %cell
  %scale = sitofp i32 %number to float
  %factor = uitofp i32 %x to float
  %value = fmul float %scale, %factor
  %result = getelementptr float, ptr %out, i64 %t
  store float %value, ptr %result
  ret void
}

declare i32 @__cuferry_thread_index(i32)
