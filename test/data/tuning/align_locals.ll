; passes: align-locals
; Arrays get the widest access's alignment; scalars keep theirs.
target triple = "nvptx64-nvidia-cuda"

; CHECK: %array = alloca [8 x double], align 16
; CHECK: %scalar = alloca i32, align 4
define void @locals() {
  %array = alloca [8 x double], align 8
  %scalar = alloca i32, align 4
  ret void
}
