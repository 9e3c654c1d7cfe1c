; run:
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @.gomp_critical_user_total = common global ptr null
@.gomp_critical_user_total.var = common global [8 x i32] zeroinitializer, align 8

; CHECK: @.gomp_critical_user_.var = common global [8 x i32]
; CHECK: @.gomp_critical_user_.reduction.var = common global [8 x i32]
@.gomp_critical_user_.var = common global [8 x i32] zeroinitializer, align 8
@.gomp_critical_user_.reduction.var = common global [8 x i32] zeroinitializer, align 8
