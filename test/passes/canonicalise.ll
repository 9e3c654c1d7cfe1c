; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define dso_local void @k(
; CHECK: switch
; CHECK-LABEL: @k.lanes(
; CHECK-NOT: switch
define ptx_kernel void @k(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  switch i32 %x, label %end [ i32 1, label %store
                              i32 5, label %store ]
store:
  store i32 1, ptr %p
  br label %end
end:
  ret void
}

declare i32 @__cuferry_thread_index(i32)
