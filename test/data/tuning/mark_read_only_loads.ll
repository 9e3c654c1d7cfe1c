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

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

; CHECK-LABEL: @prints(
; CHECK: load i32, ptr %in, {{.*}}!invariant.load
define ptx_kernel void @prints(ptr %in, ptr noalias %out) {
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  call i32 @vprintf(ptr null, ptr null)
  ret void
}

declare i32 @vprintf(ptr, ptr)
