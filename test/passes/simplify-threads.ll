; run: annotate-primitives
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @alone(
; CHECK-NEXT: store i32 2
define void @alone(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @with_barrier(
; CHECK-NEXT: store i32 1
define void @with_barrier(ptr %p) {
  store i32 1, ptr %p
  call void @__cuferry_barrier(i32 0, i32 0)
  store i32 2, ptr %p
  ret void
}

declare void @__cuferry_barrier(i32, i32)
