; run: retarget-amdgpu translate-ptx annotate-primitives link-device-libraries use-matrix-units optimise-amdgpu --platform=amd --arch=gfx906
target triple = "nvptx64-nvidia-cuda"

; test/amd/test_amd_matrix.py has a module with too many products to inline.
; CHECK-LABEL: @one(
; CHECK-NOT: @__cuferry_mma.
; CHECK: bpermute
; CHECK-NOT: @__cuferry_mma.
; CHECK: ret void
define ptx_kernel void @one(ptr %p) {
  %a = load volatile i32, ptr %p
  %d = call {i32, i32} asm "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {$0, $1}, {$2}, {$2}, {$2, $2};", "=r,=r,r"(i32 %a)
  %d0 = extractvalue {i32, i32} %d, 0
  store i32 %d0, ptr %p
  ret void
}
