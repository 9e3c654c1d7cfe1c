; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: define i8 @f({{.*}}) #[[OWN:[0-9]+]]
define i8 @f(float %x, ptr %p) {
  ; CHECK: fmul contract float
  %square = fmul float %x, %x
  ; CHECK: fdiv float
  %ratio = fdiv float %square, %x
  ; CHECK: atomicrmw fadd ptr %p, float %x syncscope("device") monotonic
  %sum = call float @llvm.nvvm.atomic.load.add.f32.p0f32(ptr %p, float %x)
  ; CHECK: atomicrmw add ptr %p, i32 1 syncscope("block") seq_cst
  %count = atomicrmw add ptr %p, i32 1 syncscope("block") seq_cst
  ; CHECK: call i32 asm {{.*}} #[[CALL:[0-9]+]]
  %mask = call i32 asm sideeffect "activemask.b32 $0;", "=r"()
  ; CHECK: call i64 @llvm.fptoui.sat.i64.f32
  %wide = fptoui float %x to i64
  ; CHECK: %[[WORD:.*]] = call i32 @llvm.fptosi.sat.i32.f32
  ; CHECK: trunc i32 %[[WORD]] to i8
  %narrow = fptosi float %ratio to i8
  ret i8 %narrow
}

declare float @llvm.nvvm.atomic.load.add.f32.p0f32(ptr, float)

; CHECK: attributes #[[OWN]] = { convergent nounwind "cuferry-from-nvvm" }
; CHECK: attributes #[[CALL]] = { convergent }
