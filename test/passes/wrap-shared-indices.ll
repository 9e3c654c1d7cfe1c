; run:
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [8 x i32] undef

; CHECK-LABEL: @f(
; CHECK: [[SIGNED:%.*]] = sext i32 %x to i64
; CHECK: %inside = getelementptr i32, ptr addrspace(3) %second, i64 [[SIGNED]]
; CHECK: %from_start = getelementptr i32, ptr addrspace(3) @tile, i64 %i
; CHECK: %anywhere = getelementptr i32, ptr %p, i64 %i
define void @f(ptr %p, i32 %x) {
  %i = zext i32 %x to i64
  %second = getelementptr i32, ptr addrspace(3) @tile, i64 1
  %inside = getelementptr i32, ptr addrspace(3) %second, i64 %i
  %from_start = getelementptr i32, ptr addrspace(3) @tile, i64 %i
  %anywhere = getelementptr i32, ptr %p, i64 %i
  ret void
}
