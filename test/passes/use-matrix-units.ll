; run: retarget-amdgpu translate-ptx annotate-primitives --platform=amd --arch=gfx942
target triple = "nvptx64-nvidia-cuda"

; A whole wave runs the loop with no shuffle in it, and any other runs a copy.
; CHECK-LABEL: @bytes(
; CHECK: call i64 @llvm.amdgcn.ballot.i64(i1 true)
; CHECK: {{^}}loop:
; CHECK-NOT: bpermute
; CHECK: @llvm.amdgcn.mfma.i32.16x16x32.i8(
; CHECK-NOT: bpermute
; CHECK: br i1
; CHECK: {{^}}loop.apart:
; CHECK: @__cuferry_mma.
define ptx_kernel void @bytes(ptr %p, i32 %n) {
entry:
  %a = load volatile i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %c0 = phi i32 [0, %entry], [%d0, %loop]
  %c1 = phi i32 [0, %entry], [%d1, %loop]
  %d = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$2}, {$3, $4};", "=r,=r,r,r,r"(i32 %a, i32 %c0, i32 %c1)
  %d0 = extractvalue {i32, i32} %d, 0
  %d1 = extractvalue {i32, i32} %d, 1
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  store i32 %d0, ptr %p
  ret void
}

; No instruction multiplies nibbles.
; CHECK-LABEL: @nibbles(
; CHECK-NOT: call {{.*}}mfma
; CHECK: ret void
define ptx_kernel void @nibbles(ptr %p, i32 %a) {
  %d = call {i32, i32} asm "mma.sync.aligned.m8n8k32.row.col.s32.s4.s4.s32 {$0, $1}, {$2}, {$2}, {$2, $2};", "=r,=r,r"(i32 %a)
  store {i32, i32} %d, ptr %p
  ret void
}
