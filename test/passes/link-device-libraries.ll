; run: retarget-amdgpu --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; CHECK: define internal {{.*}} @__cuferry_shuffle(
; CHECK-NOT: @__cuferry_printf
define ptx_kernel void @k() {
  call i32 @__cuferry_shuffle(i64 -1, i32 0, i32 0)
  ret void
}

declare i32 @__cuferry_shuffle(i64, i32, i32)
