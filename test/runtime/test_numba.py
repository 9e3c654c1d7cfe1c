"""libNVVM, our libdevice, and conda-forge's numba-cuda over them."""

import ctypes
import re

import pytest
from harness import ROOT, chosen, need_program, run, toolkit, write

DATA = ROOT / "test/data/numba"
TRIPLE = 'target triple = "nvptx64-nvidia-cuda"\n'
INVALID_IR, INVALID_OPTION, NO_MODULE, COMPILATION = 6, 7, 8, 9


def compile_ir(modules, *options, lazy=(), action="nvvmCompileProgram"):
    """Returns the status, and the result or else the log."""
    library, program, size = (
        ctypes.CDLL(toolkit("cpu") / "nvvm/lib64/libnvvm.so.4"),
        ctypes.c_void_p(),
        ctypes.c_size_t(),
    )
    assert library.nvvmCreateProgram(ctypes.byref(program)) == 0
    for add, texts in ((library.nvvmAddModuleToProgram, modules), (library.nvvmLazyAddModuleToProgram, lazy)):
        for text in texts:
            assert add(program, text.encode() + b"\0", ctypes.c_size_t(len(text) + 1), b"my module") == 0
    status = library[action](program, len(options), (ctypes.c_char_p * len(options))(*map(str.encode, options)))
    getter = "nvvmGetProgramLog" if status else "nvvmGetCompiledResult"
    assert library[getter + "Size"](program, ctypes.byref(size)) == 0
    place = ctypes.create_string_buffer(size.value)
    assert library[getter](program, place) == 0 and library.nvvmDestroyProgram(ctypes.byref(program)) == 0
    return status, place.value.decode()


def functions_in(ptx):
    return {name: kind for kind, name in re.findall(r"(?m)^\.(\w+) \.func +(?:\(.*\) )?(\w+)", ptx)}


def test_modules_are_linked_in_any_order_and_lazy_ones_give_what_is_needed():
    inline = "define linkonce_odr i32 @early() { %x = call i32 @needed() ret i32 %x }\ndeclare i32 @needed()"
    main = """define float @main(i8 %x) { call i32 @early() call void @outside(i64 1)
        %y = call float @__nv_sinf(float 1.0) ret float %y }
        declare i32 @early() declare void @outside(i64) declare float @__nv_sinf(float)"""
    lazy = "define i32 @needed() { ret i32 1 }\ndefine i32 @spare() { ret i32 2 }"
    status, text = compile_ir([TRIPLE + inline, TRIPLE + main], "-arch=compute_80", "-ftz=1", lazy=[TRIPLE + lazy])
    assert status == 0 and ".target sm_80" in text, text
    assert functions_in(text) == {"main": "visible", "outside": "extern", "__cuferry_sinf": "extern"}
    assert "call.uni" in text


def test_what_llvm_cannot_write_as_ptx_still_compiles_and_has_declarations():
    main = """define i32 @main() { call void @outside() %x = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 0)
        ret i32 %x } declare void @outside()"""
    status, text = compile_ir([TRIPLE + main], "-arch=compute_50")
    assert status == 0 and functions_in(text) == {"main": "visible", "outside": "extern"}, text
    assert "call.uni" not in text


@pytest.mark.parametrize(
    ("modules", "option", "status", "reason"),
    [
        ([], "-g", NO_MODULE, "no module"),
        ([TRIPLE], "-ftz=2", INVALID_OPTION, "-ftz=2 is an unsupported option"),
        ([TRIPLE], "-arch=compute_1", INVALID_OPTION, "compute_1"),
        (['target triple = "x86_64"'], "-g", COMPILATION, "Invalid target triple"),
        ([TRIPLE + "\nnonsense"], "-g", COMPILATION, "my module(3): "),
        ([TRIPLE + "@a = global i32 0"] * 2, "-g", COMPILATION, "multiply defined"),
        ([TRIPLE + "define i32 @f() { %x = add i32 %x, 1 ret i32 %x }"], "-g", INVALID_IR, "my module: Only PHI"),
    ],
)
def test_faults_have_a_status_and_a_log(modules, option, status, reason):
    action = "nvvmVerifyProgram" if status == INVALID_IR else "nvvmCompileProgram"
    got, log = compile_ir(modules, option, action=action)
    assert got == status and reason in log, log


def test_numba_runs_kernels(client_python):
    assert chosen("cpu", '"$@"', client_python, DATA / "kernels.py").stdout.endswith("PASSED\n")


def test_libdevice_has_each_function_that_numba_declares(client_python):
    table = next(client_python.parent.parent.glob("lib/python3*/site-packages/numba_cuda/numba/cuda/libdevicefuncs.py"))
    declared = re.findall(r'"(__nv_\w+)": \(\s*(\w+),(.*?)\]', table.read_text(), re.S)
    ours = run(need_program("llvm-dis-22"), toolkit("cpu") / "nvvm/libdevice/libdevice.10.bc", "-o", "-").stdout
    types = {"void": "void", "int16": "i16", "int32": "i32", "int64": "i64", "float32": "float", "float64": "double"}
    wanted = {
        (
            name,
            types[result],
            *("ptr" if p == "True" else types[t] for t, p in re.findall(r"ty=(\w+), is_ptr=(\w+)", rest)),
        )
        for name, result, rest in declared
    }
    defined = {
        (name, result, *(parameter.split()[0] for parameter in parameters.split(", ")))
        for result, name, parameters in re.findall(r"(?m)^define .*?(\w+) @(__nv_\w+)\((.*)\)", ours)
    }
    assert len(wanted) > 300 and not wanted - defined


def test_the_output_of_nvidias_compiler_in_the_same_process_is_refused(tmp_path):
    main = r"""#include <cuda.h>
        #include <dlfcn.h>
        #include <stdio.h>
        int main(int count, char** library) {
          char log[999] = "";
          CUjit_option names[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
          void* values[] = {log, (void*)sizeof log};
          CUcontext context;
          CUmodule module;
          if (!dlopen(library[1], RTLD_NOW) || cuInit(0) || cuCtxCreate(&context, 0, 0)) return 2;
          const char* ptx = "//\n// Generated by NVIDIA NVVM Compiler\n.version 8.0\n.target sm_75\n.address_size 64\n";
          return cuModuleLoadDataEx(&module, ptx, 2, names, values) && puts(log) >= 0;
        }"""
    write(tmp_path, {"a.c": main})
    chosen("cpu", "gcc -shared -xc /dev/null -o libnvvm.so.4 && nvcc a.c -lcuda -ldl", cwd=tmp_path)
    run(tmp_path / "a.out", toolkit("cpu") / "nvvm/lib64/libnvvm.so.4")
    assert f"NVIDIA's {tmp_path}/libnvvm.so.4" in run(tmp_path / "a.out", tmp_path / "libnvvm.so.4", status=1).stdout
