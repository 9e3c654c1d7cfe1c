; run:
target triple = "nvptx64-nvidia-cuda"

@count = internal addrspace(3) global i32 undef

; CHECK: %in_shared = {{.*}} syncscope("singlethread")
; CHECK: %in_either = atomicrmw add ptr %either, i32 1 monotonic
; CHECK: fence syncscope("singlethread") seq_cst
; CHECK: fence seq_cst
define void @f(ptr %p, i1 %which) {
  %shared = addrspacecast ptr addrspace(3) @count to ptr
  %either = select i1 %which, ptr %shared, ptr %p
  %in_shared = atomicrmw add ptr %shared, i32 1 monotonic
  %in_either = atomicrmw add ptr %either, i32 1 syncscope("block") monotonic
  fence syncscope("block") seq_cst
  fence syncscope("device") seq_cst
  ret void
}
