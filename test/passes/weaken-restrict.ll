; run:
target triple = "nvptx64-nvidia-cuda"

declare void @elsewhere()
declare float @pure(float) memory(none)

define void @waits() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @calls_waits() {
  call void @waits()
  ret void
}

; Each of these may synchronise.
; CHECK: define void @in_callee(ptr %p)
define void @in_callee(ptr noalias %p) {
  call void @calls_waits()
  ret void
}

; CHECK: define void @in_other_file(ptr %p)
define void @in_other_file(ptr noalias %p) {
  call void @elsewhere()
  ret void
}

; CHECK: define void @through_pointer(ptr %p,
define void @through_pointer(ptr noalias %p, ptr %callee) {
  call void %callee()
  ret void
}

; CHECK: define void @in_assembly(ptr %p)
define void @in_assembly(ptr noalias %p) {
  call void asm sideeffect "bar.sync 1, 64;", ""()
  ret void
}

; CHECK: define void @in_atomic(ptr %p,
define void @in_atomic(ptr noalias %p, ptr %lock) {
  atomicrmw xchg ptr %lock, i32 1 monotonic
  ret void
}

; CHECK: define void @in_volatile(ptr %p,
define void @in_volatile(ptr noalias %p, ptr %flag) {
  load volatile i32, ptr %flag
  ret void
}

; CHECK: define void @alone(ptr noalias %p, ptr noalias %q)
; CHECK-NOT: !noalias
define void @alone(ptr noalias %p, ptr noalias %q) {
  %value = call float @pure(float 1.0)
  store float %value, ptr %p
  call void @llvm.memcpy(ptr %q, ptr %p, i64 4, i1 false)
  call void @reads(ptr %q)
  ret void
}

define void @reads(ptr %p) {
  load i32, ptr %p
  ret void
}

define ptr @next(ptr %p) {
  %next = getelementptr i32, ptr %p, i64 1
  ret ptr %next
}

; Only what no thread writes stays noalias.
; CHECK: @kernel(ptr noalias %read, ptr "cuferry-restrict" %written, ptr "cuferry-restrict" %escapes,
; CHECK: store ptr %escapes, ptr %table, align 8, !noalias [[WRITTEN:![0-9]+]]
; CHECK: store i32 1, ptr %second, align 4{{$}}
; CHECK: call void @waits(){{$}}
define ptx_kernel void @kernel(ptr noalias %read, ptr noalias %written, ptr noalias %escapes, ptr %table) {
  %variable = alloca ptr
  store ptr %read, ptr %variable
  %copy = load ptr, ptr %variable
  call void @reads(ptr %copy)
  store ptr %escapes, ptr %table
  %second = call ptr @next(ptr %written)
  store i32 1, ptr %second
  call void @waits()
  ret void
}

; An access is in a scope only if it is always based on that parameter.
; CHECK-LABEL: @scopes(ptr %a, ptr %b,
; CHECK: call void @llvm.experimental.noalias.scope.decl(metadata [[A:![0-9]+]])
; CHECK: load i32, ptr %copy, align 4, !alias.scope [[A]]{{$}}
; CHECK: store i32 1, ptr %b, align 4, !noalias [[A]]{{$}}
; CHECK: store i32 2, ptr %either, align 4{{$}}
; CHECK: call void @waits(){{$}}
; CHECK: atomicrmw add ptr %b, i32 1 monotonic, align 4{{$}}
define void @scopes(ptr noalias %a, ptr %b, i1 %c) {
  %variable = alloca ptr
  store ptr %a, ptr %variable
  %copy = load ptr, ptr %variable
  load i32, ptr %copy
  store i32 1, ptr %b
  %either = select i1 %c, ptr %copy, ptr %b
  store i32 2, ptr %either
  call void @waits()
  atomicrmw add ptr %b, i32 1 monotonic
  ret void
}
