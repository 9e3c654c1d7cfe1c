; run: annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @k.lanes(
; CHECK: @__cuferry_barrier
; CHECK-NEXT: br label
; CHECK: @__cuferry_shuffle
; CHECK-NEXT: br i1
; CHECK-NOT: @__cuferry_exit
; CHECK: ret void
; CHECK-NOT: ret void
define ptx_kernel void @k(i1 %early) {
  call void @__cuferry_barrier(i32 0, i32 0)
  call i32 @__cuferry_shuffle(i64 -1, i32 0, i32 0)
  br i1 %early, label %leave, label %end
leave:
  call void @__cuferry_exit()
  unreachable
end:
  ret void
}

declare i32 @__cuferry_shuffle(i64, i32, i32)
declare void @__cuferry_barrier(i32, i32)
declare void @__cuferry_exit()
