; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: !llvm.module.flags = !{!0}
; CHECK: !0 = !{i32 1, !"wchar_size", i32 4}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
!1 = !{i32 1, !"wchar_size", i32 4}
