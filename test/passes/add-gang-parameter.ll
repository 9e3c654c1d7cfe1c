; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: define internal void @f(ptr [[CALLEE:%[0-9]+]], ptr [[GANG:%[0-9]+]])
; CHECK-NEXT: call void [[CALLEE]](ptr [[GANG]])
; CHECK-NEXT: call void [[CALLEE]]() #
define void @f(ptr noalias %callee) {
  call void %callee()
  call void %callee() nocallback
  ret void
}
