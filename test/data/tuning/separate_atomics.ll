; passes: separate-atomics,simplifycfg<sink-common-insts>
; Two counters keep an update each.
target triple = "nvptx64-nvidia-cuda"

; CHECK: atomicrmw add ptr %hits
; CHECK: atomicrmw add ptr %misses
define void @count(i1 %c, ptr %hits, ptr %misses) {
  br i1 %c, label %hit, label %miss
hit:
  atomicrmw add ptr %hits, i32 1 monotonic
  br label %exit
miss:
  atomicrmw add ptr %misses, i32 1 monotonic
  br label %exit
exit:
  ret void
}
