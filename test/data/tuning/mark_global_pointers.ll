; passes: mark-global-pointers,resolve-address-spaces
; A loaded pointer is global only where no other kind of address can have been stored.
target triple = "nvptx64-nvidia-cuda"

declare void @unknown()

; CHECK-LABEL: @plain(
; CHECK: store i32 1, ptr addrspace(1)
define ptx_kernel void @plain(ptr %table) {
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: @stores_local(
; CHECK: store i32 1, ptr %row
define ptx_kernel void @stores_local(ptr %table, ptr %slot) {
  %local = alloca i32
  store ptr %local, ptr %slot
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: @stores_shared(
; CHECK: store i32 1, ptr %row
define ptx_kernel void @stores_shared(ptr %table, ptr %slot, i32 %address) {
  %shared = inttoptr i32 %address to ptr addrspace(3)
  %generic = addrspacecast ptr addrspace(3) %shared to ptr
  store ptr %generic, ptr %slot
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: @calls_out(
; CHECK: store i32 1, ptr %row
define ptx_kernel void @calls_out(ptr %table) {
  call void @unknown()
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: @not_a_kernel(
; CHECK: store i32 1, ptr %row
define void @not_a_kernel(ptr %table) {
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: @callee_stores_local(
; CHECK: store i32 1, ptr %row
define ptx_kernel void @callee_stores_local(ptr %table, ptr %slot) {
  call void @publishes(ptr %slot)
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

define internal void @publishes(ptr %slot) {
  %local = alloca i32
  store ptr %local, ptr %slot
  ret void
}

; CHECK-LABEL: @stores_parameter(
; CHECK: store i32 1, ptr %row
define ptx_kernel void @stores_parameter(ptr byval(i32) %parameter, ptr %table, ptr %slot) {
  %number = ptrtoint ptr %parameter to i64
  store i64 %number, ptr %slot
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: @stores_bare_address(
; CHECK: store i32 1, ptr %row
define ptx_kernel void @stores_bare_address(ptr %table, ptr %slot) {
  store ptr addrspacecast (ptr addrspace(3) inttoptr (i32 16 to ptr addrspace(3)) to ptr), ptr %slot
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: @converts_in_assembly(
; CHECK: store i32 1, ptr %row
define ptx_kernel void @converts_in_assembly(ptr %table, ptr %slot) {
  %address = call i64 asm "cvta.shared.u64 $0, 16;", "=l"()
  store i64 %address, ptr %slot
  %row = load ptr, ptr %table
  store i32 1, ptr %row
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cuferry.whole-program", i32 1}
