; passes: mark-global-pointers,resolve-address-spaces
; Another file of the program may have stored a constant's address.
target triple = "nvptx64-nvidia-cuda"

; CHECK: load i32, ptr %row
define ptx_kernel void @reads(ptr %table) {
  %row = load ptr, ptr %table
  load i32, ptr %row
  ret void
}
