; passes: expand-video
; Only the plain form is expanded. test_tuning.py checks the values.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @plain(
; CHECK-NOT: asm
define i32 @plain(i32 %a, i32 %b) {
  %sum = call i32 asm "vadd4.u32.u32.u32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  ret i32 %sum
}

; CHECK-LABEL: @kept(
; CHECK-COUNT-7: call i32 asm
define void @kept(i32 %a, i32 %b, i32 %c) {
  call i32 asm "vadd4.u32.u32.u32.add $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c)
  call i32 asm "vadd4.u32.u32.u32 $0.b0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c)
  call i32 asm "vadd4.u32.u32.u32 $0,$2,$1,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c)
  call i32 asm "vadd4.u32.s32.u32.sat $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c)
  call i32 asm "vset2.u32.u32.eq.add $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c)
  call i32 asm "vadd4.u32.u32.u32 $0,$1,$2,$3; not.b32 $0,$0;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c)
  call i32 asm sideeffect "vadd4.u32.u32.u32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c)
  ret void
}
