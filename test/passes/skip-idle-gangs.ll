; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes lower-primitives form-regions
target triple = "nvptx64-nvidia-cuda"

; CHECK: fired skip-idle-gangs: first_ones_work.lanes
; CHECK-NOT: fired skip-idle-gangs
define ptx_kernel void @first_ones_work(ptr %p, i32 %n) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  call void @__cuferry_barrier(i32 0, i32 0)
  %works = icmp ult i32 %x, %n
  br i1 %works, label %work, label %end
work:
  store i32 %x, ptr %p
  br label %end
end:
  ret void
}

define ptx_kernel void @last_ones_work(ptr %p, i32 %n) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  call void @__cuferry_barrier(i32 0, i32 0)
  %works = icmp uge i32 %x, %n
  br i1 %works, label %work, label %end
work:
  store i32 %x, ptr %p
  br label %end
end:
  ret void
}

declare i32 @__cuferry_thread_index(i32)
declare void @__cuferry_barrier(i32, i32)
