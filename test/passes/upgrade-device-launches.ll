; run: --platform=nvidia
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @chevrons(
; CHECK: call ptr @__cudaCDP2GetParameterBufferV2(ptr %kernel, ptr %grid, ptr %block, i32 0)
; CHECK: call i32 @__cudaCDP2LaunchDeviceV2(ptr {{.*}}, ptr %stream)
define void @chevrons(ptr %kernel, ptr %grid, ptr %block, ptr %stream) {
  %buffer = call ptr @cudaGetParameterBuffer(i64 64, i64 8)
  call i32 @cudaLaunchDevice(ptr %kernel, ptr %buffer, ptr %grid, ptr %block, i32 0, ptr %stream)
  ret void
}

; A program that calls the interface itself may look at the result.
; CHECK-LABEL: @by_hand(
; CHECK: %error = call i32 @cudaLaunchDevice(
define i32 @by_hand(ptr %kernel, ptr %grid, ptr %block, ptr %stream) {
  %buffer = call ptr @cudaGetParameterBuffer(i64 64, i64 8)
  %error = call i32 @cudaLaunchDevice(ptr %kernel, ptr %buffer, ptr %grid, ptr %block, i32 0, ptr %stream)
  ret i32 %error
}

declare ptr @cudaGetParameterBuffer(i64, i64)
declare i32 @cudaLaunchDevice(ptr, ptr, ptr, ptr, i32, ptr)
declare void @__cudaCDP2LaunchDevice()
