; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

; The lanes that skip the first shuffle come to a barrier before they come to another.
; CHECK-LABEL: @skips(
; CHECK-NOT: @__cuferry_schedule
; CHECK: call i32 @down(
; CHECK-NOT: @__cuferry_schedule
define ptx_kernel void @skips(ptr %out) {
  %t = call i32 @__cuferry_thread_index(i32 0)
  %first = icmp ult i32 %t, 7
  br i1 %first, label %some, label %all
some:
  %a = call i32 @down(i32 %t)
  store i32 %a, ptr %out
  br label %all
all:
  call void @__cuferry_barrier(i32 0, i32 0)
  %b = call i32 @down(i32 %t)
  store i32 %b, ptr %out
  ret void
}

; A retry waits for nobody, and a mask of the active lanes names only those that are there.
; CHECK-LABEL: @retries(
; CHECK-NOT: @__cuferry_schedule
define ptx_kernel void @retries(ptr %word) {
entry:
  br label %again
again:
  %expected = phi i32 [ 0, %entry ], [ %seen, %again ]
  %active = call i64 @__cuferry_active_mask()
  %next = call i32 @__cuferry_shuffle(i64 %active, i32 %expected, i32 0)
  %pair = cmpxchg ptr %word, i32 %expected, i32 %next monotonic monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  %done = extractvalue { i32, i1 } %pair, 1
  br i1 %done, label %end, label %again
end:
  %b = call i32 @down(i32 %seen)
  store i32 %b, ptr %word
  ret void
}

; The region ends at the barrier, and what follows stays as it is.
; CHECK-LABEL: @two_arms(
; CHECK-NOT: @__cuferry_shuffle
; CHECK: @__cuferry_schedule
; CHECK-NOT: @__cuferry_shuffle
; CHECK: call void @__cuferry_barrier(
; CHECK-NEXT: br
; CHECK: call i32 @__cuferry_shuffle(
define ptx_kernel void @two_arms(ptr %out) {
  %t = call i32 @__cuferry_thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %one, label %other
one:
  %a = call i32 @down(i32 %t)
  store i32 %a, ptr %out
  br label %all
other:
  %b = call i32 @down(i32 5)
  br label %all
all:
  call void @__cuferry_barrier(i32 0, i32 0)
  %c = call i32 @down(i32 %t)
  store i32 %c, ptr %out
  ret void
}

; threadIdx.x < 32 parts no warp in a regular launch, which so gets a copy with no scheduler.
; CHECK-LABEL: @first_warp(
; CHECK: @__cuferry_block_size(i32 0)
; CHECK: @__cuferry_schedule
; CHECK-NOT: @__cuferry_schedule
; CHECK-COUNT-2: call i32 @__cuferry_shuffle(
; CHECK-NOT: @__cuferry_schedule
define ptx_kernel void @first_warp(ptr %out) {
  %t = call i32 @__cuferry_thread_index(i32 0)
  %first = icmp ult i32 %t, 32
  br i1 %first, label %some, label %all
some:
  %a = call i32 @down(i32 %t)
  store i32 %a, ptr %out
  br label %all
all:
  %b = call i32 @down(i32 %t)
  store i32 %b, ptr %out
  ret void
}

; CHECK-LABEL: define internal i32 @down(
define internal i32 @down(i32 %value) convergent {
  %got = call i32 @__cuferry_shuffle(i64 4294967295, i32 %value, i32 1)
  ret i32 %got
}

declare i32 @__cuferry_thread_index(i32) memory(none)
declare i64 @__cuferry_active_mask() convergent
declare i32 @__cuferry_shuffle(i64, i32, i32) convergent
declare void @__cuferry_barrier(i32, i32) convergent
