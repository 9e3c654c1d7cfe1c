; run: --platform=nvidia
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: wrong_side
; CHECK: the host variable limit is not used on the device
@.cuferry.wrong_side.limit = external global i32

declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)

; CHECK-LABEL: define i32 @checked(
; CHECK: bad:
; CHECK-NEXT: call void @__assertfail
; CHECK-NOT: __cxa_
; CHECK: good:
; CHECK-NEXT: ret i32 1
define i32 @checked(i1 %fails) {
  br i1 %fails, label %bad, label %good
bad:
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr null, ptr null)
  unreachable
good:
  ret i32 1
}

; CHECK-LABEL: define i32 @read(
; CHECK-NEXT: call void @__assertfail
; CHECK-NOT: load
define i32 @read() {
  %value = load i32, ptr @.cuferry.wrong_side.limit
  ret i32 %value
}
