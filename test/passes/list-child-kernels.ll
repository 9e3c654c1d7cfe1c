; run: retarget-amdgpu place-variables --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: @__cuferry_children = {{.*}}[2 x [44 x i8]] zeroinitializer
; CHECK: define {{.*}} @parent(ptr addrspace(1) {{%.*}}, ptr addrspace(1) {{%.*}})
; CHECK: call void @__cuferry_begin_requests(
; CHECK: store ptr {{.*}}@__cuferry_children, i64 1)
define ptx_kernel void @parent(ptr %call) {
  store ptr @child, ptr %call
  %status = call i32 @__cuferry_runtime_call(i32 4, ptr %call)
  ret void
}

; CHECK: define {{.*}} @child()
; CHECK-NEXT: ret void
define ptx_kernel void @child() {
  ret void
}

declare i32 @__cuferry_runtime_call(i32, ptr)
