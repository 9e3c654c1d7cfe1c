; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @image = {{.*}} no_sanitize_address
@image = constant i8 0, section ".nv_fatbin"
; CHECK: @other = constant i8 0, section ".mine"{{$}}
@other = constant i8 0, section ".mine"
