; passes: mark-read-only-loads
; A load is read-only if no thread of the kernel can write its object.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @restrict_output(
; CHECK: load i32, ptr %in, align 4, !invariant.load
; CHECK: load i32, ptr %next, align 4{{$}}
define ptx_kernel void @restrict_output(ptr %in, ptr noalias %out) {
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = getelementptr i32, ptr %out, i64 1
  %neighbour = load i32, ptr %next
  ret void
}

; CHECK-LABEL: @may_alias(
; CHECK: load i32, ptr %in, align 4{{$}}
define ptx_kernel void @may_alias(ptr %in, ptr %out) {
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  ret void
}

; CHECK-LABEL: @fenced(
; CHECK: load i32, ptr %in, align 4{{$}}
define ptx_kernel void @fenced(ptr %in) {
  call void @llvm.nvvm.membar.gl()
  %value = load i32, ptr %in
  ret void
}

; CHECK-LABEL: @inlined_restrict(
; CHECK: load i32, ptr %in, align 4, !invariant.load
define ptx_kernel void @inlined_restrict(ptr %in, ptr %out) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %in, !alias.scope !0
  store i32 %value, ptr %out, !noalias !0
  ret void
}

; CHECK-LABEL: @inlined_in_loop(
; CHECK-NOT: !invariant.load
define ptx_kernel void @inlined_in_loop(ptr %in, ptr %out) {
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %in, !alias.scope !0
  store i32 %value, ptr %out, !noalias !0
  br label %loop
}

; CHECK-LABEL: @prints(
; CHECK: load i32, ptr %in, {{.*}}!invariant.load
define ptx_kernel void @prints(ptr %in, ptr noalias %out) {
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  call i32 @vprintf(ptr null, ptr null)
  ret void
}

declare i32 @vprintf(ptr, ptr)

; CHECK-LABEL: @weakened_restrict(
; CHECK: load i32, ptr %in, align 4, !invariant.load
; CHECK: load i32, ptr %out, align 4{{$}}
define ptx_kernel void @weakened_restrict(ptr %in, ptr "cuferry-restrict" %out) {
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  load i32, ptr %out
  ret void
}

; Another warp may have made the same call before the barrier.
; CHECK-LABEL: @inlined_after_barrier(
; CHECK: load i32, ptr %in, align 4, !alias.scope
define ptx_kernel void @inlined_after_barrier(ptr %in, ptr %out, i1 %waits) {
  br i1 %waits, label %wait, label %call
wait:
  call void @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 64)
  br label %call
call:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %in, !alias.scope !0
  store i32 %value, ptr %out, !noalias !0
  ret void
}

@generic = global i32 0

; CHECK-LABEL: @writes_variable(
; CHECK: load i32, ptr %in, align 4{{$}}
define ptx_kernel void @writes_variable(ptr %in) {
  store i32 1, ptr @generic
  load i32, ptr %in
  ret void
}

; CHECK-LABEL: @writes_through_table(
; CHECK: load i32, ptr %in, align 4{{$}}
define ptx_kernel void @writes_through_table(ptr %in, ptr %table) {
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  load i32, ptr %in
  ret void
}

; CHECK-LABEL: @polls(
; CHECK: load i32, ptr %in, align 4{{$}}
define ptx_kernel void @polls(ptr %in, ptr noalias %flag) {
  load volatile i32, ptr %flag
  load i32, ptr %in
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
