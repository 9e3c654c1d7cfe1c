; passes: separate-operands
; Outputs get registers of their own where a second instruction could read an input after they are written.
target triple = "nvptx64-nvidia-cuda"

; CHECK: asm "{{.*}}", "=&r,=&l,r,0"
; CHECK: asm sideeffect "{{.*}}", "=&r,r,~{memory}"
; CHECK: asm "{{.*}}", "=r,r"
define void @kinds(i32 %x) {
  call { i32, i64 } asm "add.s32 $0, $0, $2; cvt.u64.u32 $1, $2;", "=r,=l,r,0"(i32 %x, i32 %x)
  call i32 asm sideeffect "mov.b32 $0, 1; add.s32 $0, $0, $1;", "=&r,r,~{memory}"(i32 %x)
  call i32 asm "add.s32 $0, $1, 1;", "=r,r"(i32 %x)
  ret void
}
