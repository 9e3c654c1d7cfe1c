; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: call void asm sideeffect "trap;", ""(), !kept !0{{$}}
define void @stop() {
  call void asm sideeffect "trap;", ""(), !srcloc !0, !kept !0
  ret void
}

!0 = !{i64 7}
