; passes: rematerialise
; Indices return to their loop only where registers are short.
target triple = "nvptx64-nvidia-cuda"

declare void @use(i32, i32, i32)

; CHECK-LABEL: @short_of_registers(
; CHECK-NOT: mul
; CHECK: loop:
; CHECK-COUNT-3: mul i32 %t
; CHECK-NEXT: @use
define void @short_of_registers(ptr %p, i1 %again) {
entry:
  %held = load <64 x i32>, ptr %p
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a = mul i32 %t, 3
  %b = mul i32 %t, 5
  %c = mul i32 %t, 7
  br label %loop
loop:
  call void @use(i32 %a, i32 %b, i32 %c)
  call void @use(i32 %a, i32 %b, i32 %c)
  br i1 %again, label %loop, label %exit
exit:
  store <64 x i32> %held, ptr %p
  ret void
}

; CHECK-LABEL: @roomy(
; CHECK: loop:
; CHECK-NEXT: @use
define void @roomy(ptr %p, i1 %again) {
entry:
  %held = load i32, ptr %p
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a = mul i32 %t, 3
  %b = mul i32 %t, 5
  %c = mul i32 %t, 7
  br label %loop
loop:
  call void @use(i32 %a, i32 %b, i32 %c)
  call void @use(i32 %a, i32 %b, i32 %c)
  br i1 %again, label %loop, label %exit
exit:
  store i32 %held, ptr %p
  ret void
}
