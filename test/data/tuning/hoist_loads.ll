; passes: hoist-loads
; A load joins an earlier one only if it would run anyway, and would read the same.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @apart(
; CHECK: %next = getelementptr
; CHECK-NEXT: %x = load
; CHECK-NEXT: %y = load
define float @apart(ptr addrspace(1) %a, ptr addrspace(1) noalias %b, i1 %c) {
head:
  %x = load float, ptr addrspace(1) %a
  br i1 %c, label %side, label %merge
side:
  store float 0.0, ptr addrspace(1) %a
  br label %merge
merge:
  %next = getelementptr float, ptr addrspace(1) %b, i64 1
  %y = load float, ptr addrspace(1) %next
  %sum = fadd float %x, %y
  ret float %sum
}

; CHECK-LABEL: @may_alias(
; CHECK: merge:
; CHECK: %y = load
define float @may_alias(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %c) {
head:
  %x = load float, ptr addrspace(1) %a
  br i1 %c, label %side, label %merge
side:
  store float 0.0, ptr addrspace(1) %a
  br label %merge
merge:
  %next = getelementptr float, ptr addrspace(1) %b, i64 1
  %y = load float, ptr addrspace(1) %next
  %sum = fadd float %x, %y
  ret float %sum
}

; CHECK-LABEL: @may_leave(
; CHECK: merge:
; CHECK: %y = load
define float @may_leave(ptr addrspace(1) %a, ptr addrspace(1) noalias %b, i1 %c) {
head:
  %x = load float, ptr addrspace(1) %a
  br i1 %c, label %side, label %merge
side:
  ret float 0.0
merge:
  %next = getelementptr float, ptr addrspace(1) %b, i64 1
  %y = load float, ptr addrspace(1) %next
  %sum = fadd float %x, %y
  ret float %sum
}

; CHECK-LABEL: @barrier(
; CHECK: merge:
; CHECK: %y = load
define float @barrier(ptr addrspace(1) %a, ptr addrspace(1) noalias %b, i1 %c) {
head:
  %x = load float, ptr addrspace(1) %a
  br i1 %c, label %side, label %merge
side:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %merge
merge:
  %next = getelementptr float, ptr addrspace(1) %b, i64 1
  %y = load float, ptr addrspace(1) %next
  %sum = fadd float %x, %y
  ret float %sum
}

; CHECK-LABEL: @waits(
; CHECK: merge:
; CHECK: %y = load
define float @waits(ptr addrspace(1) %a, ptr addrspace(1) noalias %b, i1 %c) {
head:
  %x = load float, ptr addrspace(1) %a
  br i1 %c, label %side, label %merge
side:
  %again = load volatile i1, ptr addrspace(1) %a
  br i1 %again, label %side, label %merge
merge:
  %next = getelementptr float, ptr addrspace(1) %b, i64 1
  %y = load float, ptr addrspace(1) %next
  %sum = fadd float %x, %y
  ret float %sum
}

; CHECK-LABEL: @volatile(
; CHECK: merge:
; CHECK: %y = load
define float @volatile(ptr addrspace(1) %a, ptr addrspace(1) noalias %b, i1 %c) {
head:
  %x = load float, ptr addrspace(1) %a
  br i1 %c, label %side, label %merge
side:
  br label %merge
merge:
  %next = getelementptr float, ptr addrspace(1) %b, i64 1
  %y = load volatile float, ptr addrspace(1) %next
  %sum = fadd float %x, %y
  ret float %sum
}

; CHECK-LABEL: @divides(
; CHECK: %y = load
; CHECK-NEXT: fdiv
define float @divides(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %x = load float, ptr addrspace(1) %a
  %q = fdiv float 3.0, %x
  %y = load float, ptr addrspace(1) %b
  %sum = fadd float %q, %y
  ret float %sum
}
