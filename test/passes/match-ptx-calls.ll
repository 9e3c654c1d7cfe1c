; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: @table = global ptr @half.ptx
@table = global ptr @half

define float @half(float %x, i8 signext %c) {
  ret float %x
}

; CHECK-LABEL: @from_ptx(
; CHECK: bitcast i32 %x to float
; CHECK: trunc i32 %x to i8
; CHECK: call float @half(float
; CHECK: call i32 %pointer(i32 %x, i32 %x)
define i32 @from_ptx(i32 %x, ptr %pointer) "cuferry-from-ptx" {
  %direct = call i32 @half(i32 %x, i32 %x)
  %indirect = call i32 %pointer(i32 %x, i32 %x)
  ret i32 %direct
}

; CHECK-LABEL: @from_source(
; CHECK: call float @half(float %x, i8 signext %c)
; CHECK: sext i8 %c to i32
; CHECK: call i32 %pointer(i32
define void @from_source(float %x, i8 %c, ptr %pointer) {
  call float @half(float %x, i8 signext %c)
  call float %pointer(float %x, i8 signext %c)
  ret void
}

; CHECK-LABEL: define internal i32 @half.ptx(i32 %0, i32 %1)
