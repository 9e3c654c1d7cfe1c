; run:
target triple = "nvptx64-nvidia-cuda"

; CHECK: target triple = "x86_64-unknown-linux-gnu"
; CHECK: attributes #0 = { uwtable
; CHECK-SAME: "target-cpu"="sm_80" }
define void @f() "target-cpu"="sm_80" "target-features"="+ptx87" {
  ret void
}
