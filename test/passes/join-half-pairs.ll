; run: translate-ptx annotate-primitives retarget pack-parameters keep-half-arithmetic vectorise --host=x86_64
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @k.lanes(
; CHECK-NOT: phi i16
; CHECK: [[PAIR:%.*]] = phi i32 [ 131073,
; CHECK: %apart = phi i16
; CHECK: call i32 @cpu.halves.fadd.f16.i32.32(i32 [[PAIR]], i32 [[PAIR]])
define ptx_kernel void @k(ptr %p) {
entry:
  br label %loop
loop:
  %low = phi i16 [1, %entry], [%next_low, %loop]
  %high = phi i16 [2, %entry], [%next_high, %loop]
  %apart = phi i16 [3, %entry], [%count, %loop]
  %below = zext i16 %low to i32
  %wide = zext i16 %high to i32
  %above = shl i32 %wide, 16
  %pair = or i32 %above, %below
  %sum = call i32 asm "add.f16x2 $0, $1, $1;", "=r,r"(i32 %pair)
  %next_low = trunc i32 %sum to i16
  %moved = lshr i32 %sum, 16
  %next_high = trunc i32 %moved to i16
  %count = add i16 %apart, 1
  %more = icmp ne i16 %count, 99
  br i1 %more, label %loop, label %end
end:
  store i32 %sum, ptr %p
  ret void
}
