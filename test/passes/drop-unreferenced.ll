; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK-NOT: @unused
define linkonce_odr void @unused() {
  ret void
}

; CHECK: define linkonce_odr void @used(
define linkonce_odr void @used() {
  ret void
}

; CHECK: define void @external(
define void @external() {
  call void @used()
  ret void
}
