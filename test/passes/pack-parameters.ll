; run: retarget
target triple = "nvptx64-nvidia-cuda"

; CHECK: define void @f(i8 %a)
define void @f(i8 %a) {
  ret void
}

; CHECK: define dso_local void @k(ptr noalias readonly align 1024 dereferenceable(16) [[PACKED:%.*]])
; CHECK: load i8, ptr [[PACKED]]
; CHECK: getelementptr inbounds i8, ptr [[PACKED]], i64 8
define ptx_kernel void @k(i8 %a, ptr %p) {
  store i8 %a, ptr %p
  ret void
}
