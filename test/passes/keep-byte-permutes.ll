; run: translate-ptx
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @variable(
; CHECK: call i32 @cpu.byte_permute.32(i32 %a, i32 %b, i32 %selectors)
; CHECK-NOT: select i1
define i32 @variable(i32 %a, i32 %b, i32 %selectors) {
  %result = call i32 asm "prmt.b32 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a, i32 %b, i32 %selectors)
  ret i32 %result
}

; CHECK-LABEL: @constant(
; CHECK-NOT: call
; CHECK: ret i32
define i32 @constant(i32 %a, i32 %b) {
  %result = call i32 asm "prmt.b32 $0, $1, $2, 0x5410;", "=r,r,r"(i32 %a, i32 %b)
  ret i32 %result
}
