; run:
target triple = "x86_64-unknown-linux-gnu"

@plain.name = private constant [6 x i8] c"plain\00"
@template.name = private constant [9 x i8] c"template\00"
@shared.name = private constant [7 x i8] c"shared\00"
@local.name = private constant [6 x i8] c"local\00"

; CHECK-NOT: @local =
; CHECK-DAG: @plain = dso_local alias void (), ptr @__device_stub__plain
; CHECK-DAG: @template = weak_odr hidden alias void (), ptr @__device_stub__template
; CHECK-DAG: @shared = alias void (), ptr @__device_stub__shared
; CHECK-NOT: @local =
define dso_local void @__device_stub__plain() {
  ret void
}

define linkonce_odr hidden void @__device_stub__template() {
  ret void
}

define void @__device_stub__shared() {
  ret void
}

define internal void @__device_stub__local() {
  ret void
}

; Only a symbol that a program can give another address is registered under both names.
; CHECK-LABEL: define void @register(
; CHECK-COUNT-4: call void @__cudaRegisterFunction(ptr null, ptr @__device_stub__
; CHECK-NEXT: icmp ne ptr @shared, @__device_stub__shared
; CHECK: call void @__cudaRegisterFunction(ptr null, ptr @shared, ptr @shared.name)
; CHECK-NOT: call
define void @register() {
  call void @__cudaRegisterFunction(ptr null, ptr @__device_stub__local, ptr @local.name)
  call void @__cudaRegisterFunction(ptr null, ptr @__device_stub__plain, ptr @plain.name)
  call void @__cudaRegisterFunction(ptr null, ptr @__device_stub__template, ptr @template.name)
  call void @__cudaRegisterFunction(ptr null, ptr @__device_stub__shared, ptr @shared.name)
  ret void
}

declare void @__cudaRegisterFunction(ptr, ptr, ptr)
