; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: [[SAFE:%.*]] = select i1 {{%.*}}, i32 1, i32 %n
; CHECK: udiv i32 %x, [[SAFE]]
; CHECK: %known = sdiv i32 %x, 3
; CHECK-NEXT: ret void
define void @f(i32 %x, i32 %n) {
  %any = udiv i32 %x, %n
  %known = sdiv i32 %x, 3
  ret void
}
