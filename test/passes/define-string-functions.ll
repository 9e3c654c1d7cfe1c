; run: --platform=nvidia
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define internal i64 @strlen(
; CHECK: icmp eq i8 %{{.*}}, 0
declare i64 @strlen(ptr)

; CHECK-LABEL: define internal i32 @memcmp(
; CHECK: sub i32
declare i32 @memcmp(ptr, ptr, i64)

; This is not C's function.
; CHECK: declare i32 @memchr(ptr)
declare i32 @memchr(ptr)
