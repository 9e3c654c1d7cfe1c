; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; Each four lanes read 16 bytes, a row of any pitch apart.
; CHECK-LABEL: @rows.lanes(
; CHECK-COUNT-4: load <4 x i32>
; CHECK-NOT: gather
define ptx_kernel void @rows(ptr %in, ptr %out, i64 %pitch) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %t = zext i32 %x to i64
  %row = lshr i64 %t, 2
  %column = and i64 %t, 3
  %start = mul i64 %row, %pitch
  %index = add i64 %start, %column
  %cell = getelementptr i32, ptr %in, i64 %index
  %value = load i32, ptr %cell
  %result = getelementptr i32, ptr %out, i64 %t
  store i32 %value, ptr %result
  ret void
}

; CHECK-LABEL: @watched.lanes(
; CHECK-NOT: load <4 x i32>
define ptx_kernel void @watched(ptr %in) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %column = and i32 %x, 3
  %cell = getelementptr i32, ptr %in, i32 %column
  %value = load volatile i32, ptr %cell
  ret void
}

declare i32 @__cuferry_thread_index(i32)
