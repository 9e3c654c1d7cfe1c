; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @narrow(ptr byval(<8 x float>) align 32 %vector)
define void @narrow(ptr byval(<8 x float>) align 32 %vector) "target-features"="+sse2" {
  ret void
}

; A vector of 64 bytes needs AVX-512.
; CHECK-LABEL: define void @wide(<8 x float> %0, ptr byval(<16 x float>) align 64 %1, ptr %2)
; CHECK: store <8 x float> %0, ptr [[COPY:%[0-9]+]]
; CHECK: [[VALUE:%[0-9]+]] = load <8 x float>, ptr [[COPY]]
; CHECK: call void %2(<8 x float> [[VALUE]])
define void @wide(ptr byval(<8 x float>) align 32 %vector, ptr byval(<16 x float>) align 64 %wider, ptr %next) "target-features"="+avx,+sse2" {
  call void %next(ptr byval(<8 x float>) align 32 %vector)
  ret void
}
