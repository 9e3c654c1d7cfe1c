; passes: pin-assembly
; A statement becomes volatile unless it is known to depend on its operands alone.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @pinned(
; CHECK-COUNT-10: asm sideeffect
; CHECK-NEXT: ret
define void @pinned(ptr %p, i32 %x) {
  call i32 asm "selp.s32 $0, 1, 0, positive;", "=r"() #0
  call i32 asm "@positive mov.b32 $0, 1;", "=r"() #0
  call i32 asm "{ .reg .b32 t; } mov.b32 $0, t;", "=r"() #0
  call i32 asm ".reg .b32 t; mov.b32 t, $1; mov.b32 $0, t;", "=r,r"(i32 %x) #0
  call i32 asm "{ mov.b32 $0, 1;", "=r"() #0
  call i32 asm "add.cc.u32 $0, $1, 1;", "=r,r"(i32 %x) #0
  call i32 asm "addc.u32 $0, 0, 0;", "=r"() #0
  call i32 asm "mov.u32 $0, %clock;", "=r"() #0
  call i32 asm "ld.b32 $0, [$1];", "=r,l"(ptr %p) #0
  call i32 asm "not PTX at all", "=r"() #0
  ret void
}

; CHECK-LABEL: @free(
; CHECK-NOT: sideeffect
define void @free(ptr %p, i32 %x) {
  call i32 asm "mad.lo.s32 $0, $1, 3, WARP_SZ; // %clock", "=r,r"(i32 %x) #0
  call i32 asm "{ .reg .b32 t<2>; mov.b32 t1, $1; mov.b32 $0, t1; }", "=r,r"(i32 %x) #0
  call i32 asm "mov.u32 $0, %tid.x;", "=r"() #0
  call i32 asm "ld.global.nc.b32 $0, [$1+4];", "=r,l"(ptr %p) #0
  ret void
}

attributes #0 = { convergent nounwind memory(none) }
