; run: --platform=amd --arch=gfx90a
target triple = "nvptx64-nvidia-cuda"

@row = addrspace(3) global [64 x i32] undef

; CHECK-LABEL: @mirror(
; CHECK: store
; CHECK: call void @llvm.amdgcn.wave.barrier()
; CHECK-NEXT: load
define i32 @mirror(i64 %x) {
  %own = getelementptr inbounds i32, ptr addrspace(3) @row, i64 %x
  store i32 1, ptr addrspace(3) %own
  %y = xor i64 %x, 31
  %other = getelementptr inbounds i32, ptr addrspace(3) @row, i64 %y
  %value = load i32, ptr addrspace(3) %other
  ret i32 %value
}

; CHECK-LABEL: @next_field(
; CHECK-NOT: call
; CHECK: ret
define i32 @next_field(ptr addrspace(1) %own) {
  store i32 1, ptr addrspace(1) %own
  %next = getelementptr inbounds i32, ptr addrspace(1) %own, i64 1
  %value = load i32, ptr addrspace(1) %next
  ret i32 %value
}
