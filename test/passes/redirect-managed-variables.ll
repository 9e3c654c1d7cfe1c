; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK-NOT: @total =
@total = global i32 0, section ".cuferry.managed"
; CHECK: @plain = global i32 0
@plain = global i32 0
; CHECK: @holder = global ptr null
@holder = global ptr @total

; CHECK-LABEL: define void @copy(
; CHECK: [[ADDRESS:%.*]] = call ptr @__cuferry_managed_total()
; CHECK: load i32, ptr [[ADDRESS]]
; CHECK: store i32 %value, ptr @plain
define void @copy() {
  %value = load i32, ptr @total
  store i32 %value, ptr @plain
  ret void
}
