; run: add-gang-parameter --debug
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define internal void @with_lines(
; CHECK-COUNT-4: #dbg_declare
define void @with_lines() !dbg !3 {
  ret void
}

; CHECK-LABEL: define internal void @without(
; CHECK-NEXT: ret void
; CHECK: name: "threadIdx"
define void @without() {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cu", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
