; run: translate-ptx annotate-primitives pack-parameters vectorise
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @chain.lanes(
; CHECK: call {{.*}}@"cpu.product s8 s8 s32 s32 1 1 2 0"(i64 4294967295, i32 {{.*}}, i32 3, i32 2, i32 4, i32 0, i32 0)
; CHECK-NOT: @__cuferry_mma
; CHECK: ret void
define ptx_kernel void @chain(ptr %p, i32 %a) {
  %first = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"(i32 %a, i32 2, i32 0, i32 0)
  %even = extractvalue {i32, i32} %first, 0
  %odd = extractvalue {i32, i32} %first, 1
  %second = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"(i32 3, i32 4, i32 %even, i32 %odd)
  store {i32, i32} %second, ptr %p
  ret void
}

; The second product needs the first as an operand.
; CHECK-LABEL: @dependent.lanes(
; CHECK-COUNT-2: call {{.*}}@__cuferry_mma
define ptx_kernel void @dependent(ptr %p, i32 %a) {
  %first = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"(i32 %a, i32 2, i32 0, i32 0)
  %even = extractvalue {i32, i32} %first, 0
  %second = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"(i32 %even, i32 2, i32 0, i32 0)
  store {i32, i32} %second, ptr %p
  ret void
}
