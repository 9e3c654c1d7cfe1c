; passes: pin-assembly,function(relax-assembly)
; Only arithmetic may move. What involves the warp, and every opcode that is not known, stays convergent.
target triple = "nvptx64-nvidia-cuda"

; CHECK: "cvt.f32.f16{{.*}} [[PURE:#[0-9]+]]
; CHECK: "{ .reg .pred p;{{.*}} [[PURE]]
; CHECK: "ld.global.nc{{.*}} [[IN_PLACE:#[0-9]+]]
; CHECK: "st.global.cs{{.*}} [[VOLATILE:#[0-9]+]]
; CHECK: "selp.s32{{.*}} [[STATE:#[0-9]+]]
; CHECK: "shfl.sync{{.*}} [[WARP:#[0-9]+]]
; CHECK: "activemask{{.*}} [[UNKNOWN:#[0-9]+]]
; CHECK: "future{{.*}} [[UNKNOWN]]
; CHECK: "again: bra{{.*}} [[UNKNOWN]]
; CHECK-DAG: attributes [[PURE]] = { nounwind willreturn memory(none) }
; CHECK-DAG: attributes [[IN_PLACE]] = { nounwind memory(none) }
; CHECK-DAG: attributes [[VOLATILE]] = { nounwind }
; CHECK-DAG: attributes [[STATE]] = { nounwind memory(inaccessiblemem: readwrite) }
; CHECK-DAG: attributes [[WARP]] = { convergent nounwind memory(none) }
; CHECK-DAG: attributes [[UNKNOWN]] = { convergent nounwind memory(readwrite) }
define void @kinds(i16 %half, ptr %p, i32 %x) {
  call float asm "cvt.f32.f16 $0, $1;", "=f,h"(i16 %half) #0
  call i32 asm "{ .reg .pred p; setp.gt.s32 p, $1, 0; selp.s32 $0, 1, 0, p; }", "=r,r"(i32 %x) #0
  call i32 asm "ld.global.nc.b32 $0, [$1];", "=r,l"(ptr %p) #0
  call void asm sideeffect "st.global.cs.b32 [$0], $1;", "l,r"(ptr %p, i32 %x) convergent nounwind
  call i32 asm "selp.s32 $0, 1, 0, p;", "=r"() #0
  call i32 asm "shfl.sync.bfly.b32 $0, $1, 1, 31, -1;", "=r,r"(i32 %x) #0
  call i32 asm "activemask.b32 $0;", "=r"() #0
  call i32 asm "future.b32 $0, $1;", "=r,r"(i32 %x) #0
  call i32 asm "again: bra again;", "=r"() #0
  ret void
}

attributes #0 = { convergent nounwind memory(none) }
