; run: --platform=nvidia
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: @__clang_gpu_used_external
@__clang_gpu_used_external = internal global [1 x ptr] [ptr @kernel]
@kept = global i32 0
; CHECK: @llvm.compiler.used = appending global [1 x ptr] [ptr @kept]
@llvm.compiler.used = appending global [2 x ptr] [ptr @__clang_gpu_used_external, ptr @kept]

declare ptx_kernel void @kernel()
