; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: define void @f() {
; CHECK-NEXT: ret void, !kept
; CHECK-NOT: DICompileUnit
define void @f() !dbg !3 {
  ret void, !kept !{}
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cu", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
