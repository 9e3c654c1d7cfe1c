; passes: hold-math,function(early-cse)
; Two calls of a long libdevice function merge into one.
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define float @twice(
; CHECK-NEXT: %first = call float @__nv_long(float %x)
; CHECK-NEXT: fadd float %first, %first
define float @twice(float %x) convergent {
  %first = call float @__nv_long(float %x) convergent
  %second = call float @__nv_long(float %x) convergent
  %sum = fadd float %first, %second
  ret float %sum
}

; CHECK: define internal float @__nv_short(float %x) [[SHORT:#[0-9]+]]
; CHECK: define internal float @__nv_long(float %0) [[LONG:#[0-9]+]]
; CHECK-DAG: attributes [[SHORT]] = { alwaysinline }
; CHECK-DAG: attributes [[LONG]] = { noinline {{.*}} memory(none) "cuferry-held" }
define internal float @__nv_short(float %x) alwaysinline {
  ret float %x
}

define internal float @__nv_long(float %0) alwaysinline convergent {
entry:
  %1 = fneg float %0
  %2 = fneg float %1
  %3 = fneg float %2
  %4 = fneg float %3
  %5 = fneg float %4
  %6 = fneg float %5
  %7 = fneg float %6
  %8 = fneg float %7
  %9 = fneg float %8
  %10 = fneg float %9
  %11 = fneg float %10
  %12 = fneg float %11
  %13 = fneg float %12
  %14 = fneg float %13
  %15 = fneg float %14
  %16 = fneg float %15
  %17 = fneg float %16
  %18 = fneg float %17
  %19 = fneg float %18
  %20 = fneg float %19
  %21 = fneg float %20
  %22 = fneg float %21
  %23 = fneg float %22
  %24 = fneg float %23
  %25 = fneg float %24
  %26 = fneg float %25
  %27 = fneg float %26
  %28 = fneg float %27
  %29 = fneg float %28
  %30 = fneg float %29
  %31 = fneg float %30
  %32 = fneg float %31
  %33 = fneg float %32
  %34 = fneg float %33
  %35 = fneg float %34
  %36 = fneg float %35
  %37 = fneg float %36
  %38 = fneg float %37
  %39 = fneg float %38
  %40 = fneg float %39
  ret float %40
}
