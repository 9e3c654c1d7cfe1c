; run:
target triple = "nvptx64-nvidia-cuda"

@cluster = private constant [17 x i8] c"nvvm.cluster_dim\00"
@own = private constant [4 x i8] c"own\00"
@sizes = private constant { i32 } { i32 2 }
; CHECK-NOT: @llvm.global.annotations
@llvm.global.annotations = appending global [2 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @clustered, ptr @cluster, ptr null, i32 0, ptr @sizes },
  { ptr, ptr, ptr, i32, ptr } { ptr @annotated, ptr @own, ptr null, i32 0, ptr null }]

; CHECK: @clustered() #0
declare ptx_kernel void @clustered()
; CHECK: @annotated(){{$}}
declare ptx_kernel void @annotated()
; CHECK: attributes #0 = { "nvvm.cluster_dim"="2,1,1" }
