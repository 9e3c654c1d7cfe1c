; run:
target triple = "x86_64-unknown-linux-gnu"

@level = private constant [16 x i8] c"gcc.optimize:O2\00"
@exact = private constant [26 x i8] c"gcc.optimize:no-fast-math\00"
@wraps = private constant [19 x i8] c"gcc.optimize:wrapv\00"

; CHECK-NOT: llvm.global.annotations
@llvm.global.annotations = appending global [3 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @own, ptr @level, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @own, ptr @exact, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @own, ptr @wraps, ptr null, i32 0, ptr null }], section "llvm.metadata"

; CHECK: define double @own(double %x, i32 %n) [[OWN:#[0-9]+]]
; CHECK-NEXT: fmul contract double
; CHECK-NEXT: add i32
define double @own(double nofpclass(nan) %x, i32 %n) "no-nans-fp-math"="true" {
  %square = fmul fast double %x, %x
  %next = add nsw i32 %n, 1
  ret double %square
}

; The file has no -O, so this one loses contraction alone.
; CHECK: define double @other(double %x, i32 %n) [[OTHER:#[0-9]+]]
; CHECK-NEXT: fmul reassoc nnan ninf nsz arcp afn double
; CHECK-NEXT: add nsw i32
define double @other(double %x, i32 %n) "no-nans-fp-math"="true" {
  %square = fmul fast double %x, %x
  %next = add nsw i32 %n, 1
  ret double %square
}

; CHECK: attributes [[OWN]] = { noinline }
; CHECK: attributes [[OTHER]] = { noinline optnone "no-nans-fp-math"="true" }
