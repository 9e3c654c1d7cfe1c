; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[FITS:%.*]] = icmp ule i32 %n, 31
; CHECK: select i1 [[FITS]], i32 {{%.*}}, i32 0
; CHECK: call i32 @llvm.umin.i32(i32 %n, i32 31)
; CHECK: %known = lshr i32 %x, 31
; CHECK-NEXT: ret void
define void @f(i32 %x, i32 %n) {
  %left = shl i32 %x, %n
  %right = ashr i32 %x, %n
  %known = lshr i32 %x, 31
  ret void
}
