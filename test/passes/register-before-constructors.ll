; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @llvm.global_ctors = {{.*}} { i32 65535, ptr @own, {{.*}} { i32 65533, ptr @__cuda_module_ctor,
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @own, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @__cuda_module_ctor, ptr null }]

declare void @own()
declare void @__cuda_module_ctor()
