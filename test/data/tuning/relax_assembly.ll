; passes: relax-assembly
; Arithmetic is freed. What involves the warp, and what depends on its place without saying so, stays convergent.
target triple = "nvptx64-nvidia-cuda"

; CHECK: "cvt.f32.f16{{.*}} [[PURE:#[0-9]+]]
; CHECK: "ld.global.nc{{.*}} [[PURE]]
; CHECK: "st.global.cs{{.*}} [[VOLATILE:#[0-9]+]]
; CHECK: "shfl.sync{{.*}} [[KEPT:#[0-9]+]]
; CHECK: "activemask{{.*}} [[KEPT]]
; CHECK: "ld.shared{{.*}} [[KEPT]]
; CHECK: "addc{{.*}} [[KEPT]]
; CHECK: "mov.u32 $0, %clock{{.*}} [[KEPT]]
; CHECK-DAG: attributes [[PURE]] = { nounwind willreturn memory(none) }
; CHECK-DAG: attributes [[VOLATILE]] = { nounwind }
; CHECK-DAG: attributes [[KEPT]] = { convergent nounwind memory(none) }
define void @kinds(i16 %half, ptr %p, i32 %x) {
  call float asm "cvt.f32.f16 $0, $1;", "=f,h"(i16 %half) #0
  call i32 asm "ld.global.nc.b32 $0, [$1];", "=r,l"(ptr %p) #0
  call void asm sideeffect "st.global.cs.b32 [$0], $1;", "l,r"(ptr %p, i32 %x) convergent nounwind
  call i32 asm "shfl.sync.bfly.b32 $0, $1, 1, 31, -1;", "=r,r"(i32 %x) #0
  call i32 asm "activemask.b32 $0;", "=r"() #0
  call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %x) #0
  call i32 asm "addc.u32 $0, $1, 0;", "=r,r"(i32 %x) #0
  call i32 asm "mov.u32 $0, %clock;", "=r"() #0
  ret void
}

attributes #0 = { convergent nounwind memory(none) }
