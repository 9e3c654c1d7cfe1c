; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: alloca [260 x i8]
; CHECK: and i64 {{.*}}, 255
; CHECK: %usual = alloca i32, align 64
define void @f() {
  %large = alloca i32, align 256
  %usual = alloca i32, align 64
  ret void
}
