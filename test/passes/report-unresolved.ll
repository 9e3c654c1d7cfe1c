; run:
target triple = "nvptx64-nvidia-cuda"

; The call cannot be reached, so it is no error.
define ptx_kernel void @k() {
  br i1 false, label %never, label %end
never:
  call void @missing()
  br label %end
end:
  call void @__cuferry_barrier(i32 0, i32 0)
  ret void
}

; CHECK: define internal void @missing()
; CHECK-NEXT: call void @__cuferry_trap()
; CHECK: declare void @__cuferry_barrier(
declare void @missing()

declare void @__cuferry_barrier(i32, i32)
