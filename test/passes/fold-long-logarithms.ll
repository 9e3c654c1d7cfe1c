; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @of_two(
; CHECK-NEXT: ret x86_fp80 0xK3FFEB17217F7D1CF79AC
define x86_fp80 @of_two() {
  %result = call x86_fp80 @logl(x86_fp80 0xK40008000000000000000)
  ret x86_fp80 %result
}

; The logarithm of zero sets errno, and -fno-builtin asks for the call.
; CHECK-LABEL: @kept(
; CHECK-COUNT-2: call x86_fp80 @logl
define void @kept() {
  call x86_fp80 @logl(x86_fp80 0xK00000000000000000000)
  call x86_fp80 @logl(x86_fp80 0xK40008000000000000000) nobuiltin
  ret void
}

declare x86_fp80 @logl(x86_fp80)
