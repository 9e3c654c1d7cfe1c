; passes: flatten-branches
; A cheap arm becomes selections; one that could fault stays behind its branch.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @cheap(
; CHECK: %next = add i32 %a, 1
; CHECK-NEXT: select i1 %c, i32 %b, i32 %next
; CHECK-NEXT: select i1 %c, i32 %a, i32 %b
; CHECK-NOT: phi
define i32 @cheap(i1 %c, i32 %a, i32 %b) {
head:
  br i1 %c, label %merge, label %arm
arm:
  %next = add i32 %a, 1
  br label %merge
merge:
  %x = phi i32 [ %b, %head ], [ %next, %arm ]
  %y = phi i32 [ %a, %head ], [ %b, %arm ]
  %difference = sub i32 %x, %y
  ret i32 %difference
}

; CHECK-LABEL: @loads(
; CHECK: phi
define i32 @loads(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %merge
arm:
  %value = load i32, ptr %p
  br label %merge
merge:
  %x = phi i32 [ 0, %head ], [ %value, %arm ]
  ret i32 %x
}
