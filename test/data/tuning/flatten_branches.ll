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

; CHECK-LABEL: @else_if(
; CHECK: [[INNER:%.*]] = select i1 %d, i32 %up, i32 %down
; CHECK: phi i32 [ %value, %loads ], [ [[INNER]], %otherwise ]
define i32 @else_if(i1 %c, i1 %d, i32 %a, ptr %p) {
head:
  br i1 %c, label %loads, label %otherwise
loads:
  %value = load i32, ptr %p
  br label %merge
otherwise:
  br i1 %d, label %adds, label %subtracts
adds:
  %up = add i32 %a, 1
  br label %merge
subtracts:
  %down = sub i32 %a, 1
  br label %merge
merge:
  %x = phi i32 [ %value, %loads ], [ %down, %subtracts ], [ %up, %adds ]
  ret i32 %x
}

; CHECK-LABEL: @both_tests(
; CHECK-NOT: select
; CHECK: ret
define i32 @both_tests(i1 %c, i1 %d, i32 %a) {
head:
  br i1 %c, label %second, label %merge
second:
  br i1 %d, label %arm, label %merge
arm:
  %up = add i32 %a, 1
  br label %merge
merge:
  %x = phi i32 [ %a, %head ], [ %a, %second ], [ %up, %arm ]
  ret i32 %x
}

; CHECK-LABEL: @divides(
; CHECK-NOT: select
; CHECK: phi
define i32 @divides(i1 %c, i32 %a, i32 %b) {
head:
  br i1 %c, label %arm, label %merge
arm:
  %quotient = sdiv i32 %a, %b
  br label %merge
merge:
  %x = phi i32 [ 0, %head ], [ %quotient, %arm ]
  ret i32 %x
}

; CHECK-LABEL: @votes(
; CHECK-NOT: select
; CHECK: phi
define i32 @votes(i1 %c) {
head:
  br i1 %c, label %arm, label %merge
arm:
  %lanes = call i32 asm "activemask.b32 $0;", "=r"() convergent nounwind willreturn memory(none)
  br label %merge
merge:
  %x = phi i32 [ 0, %head ], [ %lanes, %arm ]
  ret i32 %x
}

; CHECK-LABEL: @cases(
; CHECK: [[ONE:%.*]] = icmp eq i32 %x, 1
; CHECK-NEXT: [[FIRST:%.*]] = select i1 [[ONE]], i32 %up, i32 %a
; CHECK-NEXT: [[TWO:%.*]] = icmp eq i32 %x, 2
; CHECK-NEXT: select i1 [[TWO]], i32 %down, i32 [[FIRST]]
define i32 @cases(i32 %x, i32 %a) {
head:
  switch i32 %x, label %merge [ i32 1, label %adds
                                i32 2, label %subtracts
                                i32 3, label %merge ]
adds:
  %up = add i32 %a, 1
  br label %merge
subtracts:
  %down = sub i32 %a, 1
  br label %merge
merge:
  %y = phi i32 [ %a, %head ], [ %a, %head ], [ %up, %adds ], [ %down, %subtracts ]
  ret i32 %y
}
