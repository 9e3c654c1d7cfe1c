; run: translate-ptx annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; The sums have slots in place of phis, and an operand that is used once stays a value.
; CHECK-LABEL: @k.lanes(
; CHECK-COUNT-2: store i32 0,
; CHECK-NOT: %c0 = phi
; CHECK: call void (...) @{{.*}}.in_memory(i64 4294967295, i32 %i, i32 1, ptr %{{.*}}, ptr %{{.*}}, ptr %{{.*}}, ptr %{{.*}})
define ptx_kernel void @k(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %count = phi i32 [0, %entry], [%next, %loop]
  %c0 = phi i32 [0, %entry], [%d0, %loop]
  %c1 = phi i32 [0, %entry], [%d1, %loop]
  %i = mul i32 %count, 3
  %d = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"(i32 %i, i32 1, i32 %c0, i32 %c1)
  %d0 = extractvalue {i32, i32} %d, 0
  %d1 = extractvalue {i32, i32} %d, 1
  %next = add i32 %count, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  store i32 %d0, ptr %p
  ret void
}
