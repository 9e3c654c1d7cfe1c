; passes: simplify-guards
; A bit that is only compared with zero stays in its place; one that is also stored does not.
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[BIT:%.*]] = and i32 %bits, 4
; CHECK-NEXT: (i64 %p, i32 [[BIT]])
; CHECK-NEXT: (i64 %p, i32 %guard)
; CHECK-NEXT: (i64 %p, i32 %guard)
define void @guarded(i64 %p, i32 %bits) {
  %shifted = lshr i32 %bits, 2
  %guard = and i32 %shifted, 1
  call i32 asm sideeffect "{ .reg .pred p; setp.ne.b32 p, $2, 0; @p ld.b32 $0, [$1]; }", "=r,l,r"(i64 %p, i32 %guard)
  call void asm sideeffect "{ .reg .pred p; setp.ne.b32 p, $1, 0; @p st.b32 [$0], $1; }", "l,r"(i64 %p, i32 %guard)
  call void asm sideeffect "{ .reg .pred p; setp.ne.b32 p, $1, 1; @p st.b32 [$0], 0; }", "l,r"(i64 %p, i32 %guard)
  ret void
}
