; run: --relocatable
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @id = constant {{.*}} c"_a_[[HASH:[0-9a-f]+]]\00"
@id = constant [3 x i8] c"_a\00", section "__nv_module_id"
; CHECK: @text = constant [3 x i8] c"_a\00"
@text = constant [3 x i8] c"_a\00"
; CHECK: @__fatbinwrap_a_[[HASH]] =
@__fatbinwrap_a = constant i8 0

; CHECK: declare void @__cudaRegisterLinkedBinary_a_[[HASH]](
declare void @__cudaRegisterLinkedBinary_a()
