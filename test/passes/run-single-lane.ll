; run: annotate-primitives pack-parameters vectorise shape-control-flow emit-lanes
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @one.lanes(
; CHECK-NOT: x i32> {{.*}} ptr
; CHECK: store i32
; CHECK: fired run-single-lane: one.lanes
; CHECK-NOT: fired run-single-lane
define ptx_kernel void @one(ptr %p, i32 %chosen) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %mine = icmp eq i32 %x, %chosen
  br i1 %mine, label %store, label %end
store:
  %cell = getelementptr i32, ptr %p, i32 %x
  store i32 %x, ptr %cell
  br label %end
end:
  ret void
}

define ptx_kernel void @every_other(ptr %p) {
  %x = call i32 @__cuferry_thread_index(i32 0)
  %parity = and i32 %x, 1
  %mine = icmp eq i32 %parity, 0
  br i1 %mine, label %store, label %end
store:
  %cell = getelementptr i32, ptr %p, i32 %x
  store i32 %x, ptr %cell
  br label %end
end:
  ret void
}

declare i32 @__cuferry_thread_index(i32)
