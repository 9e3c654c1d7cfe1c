; passes: expand-copies
; Copies become words no wider than their alignment, with every load before the first store.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @overlapping(
; CHECK: load i64, {{.*}} align 8
; CHECK: load i32, {{.*}} align 8
; CHECK: load i8, {{.*}} align 4
; CHECK: store i64
; CHECK: store i32
; CHECK: store i8
; CHECK-NEXT: ret
define void @overlapping(ptr %to, ptr %from) {
  call void @llvm.memmove(ptr align 16 %to, ptr align 8 %from, i64 13, i1 false)
  ret void
}

; CHECK-LABEL: @long(
; CHECK: mul nuw i64 %iv, 16
; CHECK-COUNT-4: store i32
; CHECK: icmp eq i64 %iv.next, 64
; CHECK: getelementptr inbounds i8, ptr %to, i64 1024
; CHECK: store i32
; CHECK-NEXT: ret
define void @long(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr align 4 %to, ptr align 4 %from, i64 1028, i1 false)
  ret void
}

; CHECK-LABEL: @fill(
; CHECK-COUNT-2: store i16 771
; CHECK-NEXT: ret
define void @fill(ptr %to) {
  call void @llvm.memset(ptr align 2 %to, i8 3, i64 4, i1 false)
  ret void
}

; CHECK-LABEL: @kept(
; CHECK-COUNT-3: call void @llvm.mem
define void @kept(ptr %to, ptr %from, i64 %size) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 16, i1 true)
  call void @llvm.memcpy(ptr %to, ptr %from, i64 %size, i1 false)
  call void @llvm.memmove(ptr %to, ptr %from, i64 4096, i1 false)
  ret void
}

; CHECK-LABEL: @uneven(
; CHECK: load i32, {{.*}} align 16
; CHECK: store i32 {{.*}} align 4
define void @uneven(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr align 4 %to, ptr align 16 %from, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @parameters(
; CHECK: [[COPY:%.*]] = alloca [2 x i64]
; CHECK-NOT: alloca
; CHECK-COUNT-2: store i64
; CHECK: store i32 %value, ptr [[COPY]]
; CHECK: call void @use(ptr %constant)
define ptx_kernel void @parameters(ptr byval([2 x i64]) align 8 %written, ptr byval([2 x i64]) align 8 %read,
                                   ptr byval([2 x i64]) align 8 "nvvm.grid_constant" %constant) {
  %value = load i32, ptr %read
  store i32 %value, ptr %written
  call void @use(ptr %constant)
  ret void
}

declare void @use(ptr)
