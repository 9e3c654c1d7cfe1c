; run:
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i8] undef
declare i32 @__cuferry_to_shared(ptr) memory(none) nounwind willreturn
declare ptr @__cuferry_from_shared(i32) memory(none) nounwind willreturn

; CHECK-LABEL: @indexed(ptr %0, i32 %1)
; CHECK: getelementptr i8, ptr %0,
; CHECK-NOT: inttoptr
; CHECK: ret void
define ptx_kernel void @indexed(i64 %0, i32 %1) #0 {
  %offset = sext i32 %1 to i64
  %sum = add i64 %offset, %0
  %address = inttoptr i64 %sum to ptr
  store i32 1, ptr %address
  ret void
}

; CHECK-LABEL: @shared(
; CHECK-NOT: @__cuferry_from_shared
; CHECK: sext i32
; CHECK: ret void
define void @shared(i32 %i) #0 {
  %start = call i32 @__cuferry_to_shared(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  %sum = add i32 %start, %i
  %address = call ptr @__cuferry_from_shared(i32 %sum)
  store i32 1, ptr %address
  ret void
}

; The array's address is in memory, so what is read from there may be the distance to something else.
; CHECK-LABEL: @escaped(
; CHECK: %sum = add i64 %start, %distance
; CHECK: inttoptr i64 %sum
define void @escaped(ptr %memory) #0 {
  %array = alloca [64 x i8]
  %start = ptrtoint ptr %array to i64
  store volatile i64 %start, ptr %memory
  %distance = load volatile i64, ptr %memory
  %sum = add i64 %start, %distance
  %address = inttoptr i64 %sum to ptr
  store i32 1, ptr %address
  ret void
}

attributes #0 = { "cuferry-from-ptx" }
