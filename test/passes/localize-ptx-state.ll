; run: translate-ptx
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: global
define void @set_carry(i32 %x) {
  call i32 asm sideeffect "add.cc.u32 $0, $1, $1;", "=r,r"(i32 %x)
  ret void
}

; CHECK-LABEL: @reads_it(
; CHECK-NOT: call void @set_carry
define void @reads_it(i32 %x) {
  call void @set_carry(i32 %x)
  call i32 asm sideeffect "addc.u32 $0, $1, 0;", "=r,r"(i32 %x)
  ret void
}

; CHECK-LABEL: @ignores_it(
; CHECK-NEXT: call void @set_carry
define void @ignores_it(i32 %x) {
  call void @set_carry(i32 %x)
  ret void
}
