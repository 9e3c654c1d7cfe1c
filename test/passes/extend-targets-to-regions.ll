; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK: define void @owner() [[WIDE:#[0-9]+]]
define void @owner() "target-features"="+avx2" {
  call void @fork(ptr @owner.omp_outlined)
  call void @fork(ptr @callback)
  ret void
}

; CHECK: define internal void @owner.omp_outlined() [[WIDE]]
define internal void @owner.omp_outlined() "target-features"="+sse2" {
  call void @fork(ptr @owner.omp_outlined.omp_outlined)
  ret void
}

; CHECK: define internal void @owner.omp_outlined.omp_outlined() [[WIDE]]
define internal void @owner.omp_outlined.omp_outlined() "target-features"="+sse2" {
  ret void
}

; CHECK: define internal void @callback() [[NARROW:#[0-9]+]]
define internal void @callback() "target-features"="+sse2" {
  ret void
}

declare void @fork(ptr)

; CHECK: attributes [[WIDE]] = { "target-features"="+avx2" }
; CHECK: attributes [[NARROW]] = { "target-features"="+sse2" }
