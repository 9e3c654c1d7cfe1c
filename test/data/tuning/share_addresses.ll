; passes: share-addresses
; Addresses a constant apart share a base, unless an index may wrap in between.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @signed(
; CHECK: [[NEXT:%.*]] = getelementptr i8, ptr addrspace(1) %first, i64 -12
; CHECK-NEXT: store i32 2, ptr addrspace(1) [[NEXT]]
define void @signed(ptr addrspace(1) %base, i32 %i) {
  %wide_i = sext i32 %i to i64
  %first = getelementptr i32, ptr addrspace(1) %base, i64 %wide_i
  store i32 1, ptr addrspace(1) %first
  %j = sub nsw i32 %i, 3
  %wide_j = sext i32 %j to i64
  %second = getelementptr i32, ptr addrspace(1) %base, i64 %wide_j
  store i32 2, ptr addrspace(1) %second
  ret void
}

; CHECK-LABEL: @may_wrap(
; CHECK: store i32 2, ptr addrspace(1) %second
define void @may_wrap(ptr addrspace(1) %base, i32 %i) {
  %wide_i = zext i32 %i to i64
  %first = getelementptr i32, ptr addrspace(1) %base, i64 %wide_i
  store i32 1, ptr addrspace(1) %first
  %j = sub i32 %i, 3
  %wide_j = zext i32 %j to i64
  %second = getelementptr i32, ptr addrspace(1) %base, i64 %wide_j
  store i32 2, ptr addrspace(1) %second
  ret void
}

; CHECK-LABEL: @wrong_flag(
; CHECK: store i32 2, ptr addrspace(1) %second
define void @wrong_flag(ptr addrspace(1) %base, i32 %i) {
  %wide_i = zext i32 %i to i64
  %first = getelementptr i32, ptr addrspace(1) %base, i64 %wide_i
  store i32 1, ptr addrspace(1) %first
  %j = sub nsw i32 %i, 3
  %wide_j = zext i32 %j to i64
  %second = getelementptr i32, ptr addrspace(1) %base, i64 %wide_j
  store i32 2, ptr addrspace(1) %second
  ret void
}

; CHECK-LABEL: @shared_may_wrap(
; CHECK: [[NEXT:%.*]] = getelementptr i8, ptr addrspace(3) %first, i64 -12
; CHECK-NEXT: store i32 2, ptr addrspace(3) [[NEXT]]
define void @shared_may_wrap(ptr addrspace(3) %base, i32 %i) {
  %wide_i = zext i32 %i to i64
  %first = getelementptr i32, ptr addrspace(3) %base, i64 %wide_i
  store i32 1, ptr addrspace(3) %first
  %j = sub i32 %i, 3
  %wide_j = zext i32 %j to i64
  %second = getelementptr i32, ptr addrspace(3) %base, i64 %wide_j
  store i32 2, ptr addrspace(3) %second
  ret void
}

; CHECK-LABEL: @either_side(
; CHECK: [[SCALED:%.*]] = mul i32 %i, -4
; CHECK: [[OFFSET:%.*]] = add i32 [[SCALED]], {{20|28}}
; CHECK: [[WIDE:%.*]] = sext i32 [[OFFSET]] to i64
; CHECK: [[COMMON:%.*]] = getelementptr i8, ptr addrspace(3) %base, i64 [[WIDE]]
; CHECK: br i1 %c
; CHECK: getelementptr i8, ptr addrspace(3) [[COMMON]], i64 {{-?8}}
define void @either_side(ptr addrspace(3) %base, i32 %i, i1 %c) {
  br i1 %c, label %left, label %right
left:
  %left_index = sub i32 5, %i
  %left_address = getelementptr i32, ptr addrspace(3) %base, i32 %left_index
  store i32 1, ptr addrspace(3) %left_address
  ret void
right:
  %right_index = sub i32 7, %i
  %right_address = getelementptr i32, ptr addrspace(3) %base, i32 %right_index
  store i32 1, ptr addrspace(3) %right_address
  ret void
}
