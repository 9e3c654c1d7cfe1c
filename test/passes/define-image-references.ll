; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: @texture = dso_local addrspace(1) externally_initialized global i64 0, align 8
; CHECK: @surface = addrspace(1) externally_initialized global i64 0, align 8
; CHECK: @other = internal addrspace(1) global i64 undef
@texture = internal addrspace(1) global i64 undef
@surface = addrspace(1) externally_initialized global i64 undef
@other = internal addrspace(1) global i64 undef

; CHECK: load i64, ptr addrspace(1) @texture
; CHECK-NOT: texsurf
define i64 @copy() {
  %handle = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @texture)
  ret i64 %handle
}

; CHECK: !nvvm.annotations = !{!0}
; CHECK: !0 = !{ptr addrspace(1) @other, !"managed", i32 1}
!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr addrspace(1) @texture, !"texture", i32 1}
!1 = !{ptr addrspace(1) @surface, !"surface", i32 1}
!2 = !{ptr addrspace(1) @other, !"managed", i32 1}
