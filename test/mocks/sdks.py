"""Makes mock SDKs. Each declares only its vendor's names, and its compiler and libraries run on the cpu target."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

from harness import BUILD, ON_ARM, PRIVATE, ROOT, run, write

HERE = Path(__file__).parent
CPU_LIBRARIES = PRIVATE / "cpu"
HIP_HEADERS = Path("/usr/include/hip")
LIBRARY = re.compile("cublas|cusolver|cusparse|nvml")

# The SDK's headers are cuferry's own, with other inner names so that a layer over them cannot lean on those.
# They have neither PTX nor the dialect.
APART = [
    (r"(?s)__asm__( volatile)?\(\s*\"[a-z]+\.[^;]*;\".*?\);", "__builtin_trap();"),
    (r"#include <cuferry/atomic_builtins.h>", ""),
    (r"#include <cuferry/dialect.h>", '#define __managed__ __attribute__((device, section(".cuferry.managed")))'),
    (r"\b__cuferry(\b|(?=_keep_denormals))", "__sdk"),
    (r"__CUFERRY_(?!WARP_SIZE__|MASK_BITS__)", "__SDK_"),
    (r'(^|["/])cuferry/', r"\1detail/"),
]
MUSA = [
    (r"\b(make_|__)?cuda(?=_|\.h)|\b(make_)?cuda(?=[A-Z])", r"\1\2musa"),
    (r"\b(make_)?cu(?=[A-Z])", r"\1mu"),
    (r"\bCUDA(?=_|RT)", "MUSA"),
    (r"(?<=[a-z])Cuda(?=rt|Array)", "Musa"),
    (r"\bCU(?=[a-z_])", "MU"),
    (r"__CUDA(?=_\w+_H__)", "__MUSA"),
    (r"nv_bfloat16", "mt_bfloat16"),
]
WITHOUT_CONVERSIONS = [
    (r"\bcuda(?=Round)", "mock"),
    (r"To name\(From", "To mock##name(From"),
    (r"\b(?=__[\w#]+2(int|ll)_r[nz]\b)", "mock"),
    (r"(?s)// Older spellings.*?(?=#undef)", ""),
]
# The cpu target hides that it is clang, and a vendor's compiler does not.
AS_CLANG = "#include <cuferry/as_clang.h>\n#define __CUDA__ 1\n"
HIDE_NVCC = "".join(
    f"#undef {name}\n" for name in ("__NVCC__", "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__", "__CUDACC_VER_BUILD__")
)
LAUNCH = 'extern "C" int cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, void*);\n'


def renamed(text, rules):
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def copy_headers(folder, rules=()):
    rules = [*APART, *rules]
    for source in (ROOT / "runtime/include", BUILD / "api/include"):
        files = [path for path in source.rglob("*") if path.suffix in (".h", ".def") and not LIBRARY.match(path.name)]
        write(folder, {renamed(str(f.relative_to(source)), rules): renamed(f.read_text(), rules) for f in files})


def install_compiler(path, include, prelude, lanes=64, bound=1024):
    """`prelude` is what the vendor's compiler reads by itself before each source file."""
    inner = path.parent / f".{path.name}"
    lowering = (ROOT / "flagmaps/clang-lowering.json").read_text()
    flag_map = json.loads(lowering.replace("{private}/frontend.cfg", f"{inner}/cfg"))
    flag_map["always"]["device-pass"] += ["-fno-gnu-inline-asm", "-U__CUFERRY_LOWERING__", "-ferror-limit=0"]
    flag_map["host-flags"].append({"match": ["-ivfsoverlay ?*"], "flags": {"cuda": ["{}"]}})
    config = (
        (ROOT / "runtime/frontend.cfg").read_text().replace("<CFGDIR>/include/cuferry/prelude.h", "<CFGDIR>/first.h")
    )
    toolchain = {
        "version": 1,
        "extends": "cpu",
        "flagmap": "mock",
        "limits": {"warp-size": lanes, "mask-bits": lanes, "launch-bound": bound},
        "layout": {"include": [str(include)]},
    }
    files = {
        "cfg": config + "-Xclang -plugin-arg-cuferry -Xclang passes-only\n",
        "first.h": "#pragma clang system_header\n"
        + AS_CLANG
        + prelude
        + AS_CLANG
        + ("" if path.name == "nvcc" else HIDE_NVCC),
    }
    write(inner, {**files, "flagmaps/mock.json": json.dumps(flag_map), "toolchains/mock.json": json.dumps(toolchain)})
    script = 'eval "$("$1" env mock)" >/dev/null && echo "$CUFERRY_TOOLKIT"'
    toolkit = run("bash", "-c", script, "-", BUILD / "bin/cuferry", env={"CUFERRY_PATH": str(inner)}).stdout.strip()
    command = shlex.join([sys.executable, "-S", str(HERE / "compiler.py"), path.name, f"{toolkit}/bin/nvcc"])
    install_script(path, f'exec {command} "$@"')


def install_script(path, body):
    write(path.parent, {path.name: f"#!/bin/sh\n{body}\n"})
    path.chmod(0o755)


def install_library(folder, name, *sources):
    """The compiler's own calls keep the cpu target's names, so the library is a script that names both."""
    folder.mkdir(parents=True, exist_ok=True)
    real = sorted(CPU_LIBRARIES.glob("libcuferry-*.so.1"))
    for library in real:
        if not (folder / library.name).exists():
            (folder / library.name).symlink_to(library)
    if sources:
        own = folder / f"lib{name}.so.0"
        flags = ["-D__HIP_PLATFORM_AMD__", f"-Wl,--no-as-needed,-soname,{own.name},-rpath,{CPU_LIBRARIES}"]
        run("g++", "-std=c++20", "-shared", "-fPIC", *flags, *sources, *real, "-o", own)
        real.insert(0, own)
    write(folder, {f"lib{name}.so": "INPUT(" + " ".join(f'"{path}"' for path in real) + ")\n"})


def cuda_like(include, macros=""):
    copy_headers(include)
    return f'#include "{include}/detail/prelude.h"\n{macros}'


def iluvatar(root, compiler="clang++"):
    macros = "#ifdef __CUDA_ARCH__\n#undef __CUDA_ARCH__\n#define __CUDA_ARCH__ 300\n#endif\n"
    install_compiler(root / "bin" / compiler, root / "include", cuda_like(root / "include", macros))
    install_script(root / "bin/nvcc", "echo 'Cuda compilation tools, release 10.2, V10.2.89'")
    for name in ("cudart", "cuda"):
        install_library(root / "lib64", name)
    return {"COREX_HOME": str(root)}


def tianshu(root):
    iluvatar(root, "tianshu-c++")
    return {"PATH": f"{root}/bin:/usr/local/bin:/usr/bin:/bin"}


def metax(root):
    bridge = root / "tools/cu-bridge/include"
    macros = "#ifdef __CUDA_ARCH__\n#define __MACA_ARCH__ 1000\n#endif\n#undef __CUDA_ARCH__\n"
    install_compiler(root / "mxgpu_llvm/bin/mxcc", bridge, cuda_like(bridge, macros))
    write(bridge, {"__macro_mxcc.h": "#define __NVCC__ 1\n"})
    for name in ("mcruntime", "runtime_cu", "ToolsExt_cu", "mcToolsExt"):
        install_library(root / "lib", name)
    return {"MACA_PATH": str(root)}


def musa(root):
    include = root / "include"
    copy_headers(include, MUSA)
    macros = "#ifdef __CUDA_ARCH__\n#define __MUSA_ARCH__ MOCK_ARCHITECTURE\n#endif\n#undef __CUDA_ARCH__\n"
    prelude = f'#include "{include}/detail/prelude.h"\n{LAUNCH}{macros}#undef __CUDACC__\n'
    install_compiler(root / "bin/mcc", include, prelude, lanes=32)
    for name, prefix in (("musart", "cuda[A-Z]"), ("musa", "cu[A-Z]")):
        symbols = run("nm", "-D", "--defined-only", *CPU_LIBRARIES.glob("libcuferry-*.so.1")).stdout
        jumps = {renamed(s, MUSA): s for s in re.findall(rf" T ({prefix}\w+)", symbols)}
        jump = "b {}" if ON_ARM else "jmp {}@PLT"
        text = "".join(
            f".globl {new}\n.type {new},@function\n{new}: {jump.format(old)}\n" for new, old in jumps.items()
        )
        write(root, {f"{name}.s": text + '.section .note.GNU-stack,"",@progbits\n'})
        install_library(root / "lib", name, root / f"{name}.s")
    return {"MUSA_HOME": str(root)}


def hygon(root):
    shutil.copytree(HIP_HEADERS, root / "include/hip")
    shutil.copy(HERE / "hip/hip_runtime.h", root / "include/hip")
    # Like clang's own header for HIP, this has the C library and no more.
    library = root / "llvm/include"
    copy_headers(library, WITHOUT_CONVERSIONS)
    prelude = f"""#define __CUDACC__ 1
#include "{library}/detail/device/c_library.h"
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#define __HIP__ 1
#undef __CUDA_ARCH__
#undef __CUDACC__
#undef __HOST_DEFINES_H__
#undef __CUFERRY_WARP_SIZE__
#undef __CUFERRY_MASK_BITS__
"""
    install_compiler(root / "bin/hipcc", root / "include", prelude, bound=256)
    install_library(root / "lib", "amdhip64", HERE / "hip_runtime.cpp")
    return {"DTKROOT": str(root)}


def gpufusion(root):
    install_compiler(root / "cuda/bin/nvcc", root / "cuda/include", cuda_like(root / "cuda/include"), bound=256)
    for name in ("cudart", "cuda"):
        install_library(root / "cuda/lib64", name)
    return {"DTKROOT": str(root)}


# By a name for tests: the target, and what installs its SDK and returns the variables that lead to it.
MOCKS = {
    "hygon": ("hygon", hygon),
    "hygon-gpufusion": ("hygon-gpufusion", gpufusion),
    "iluvatar": ("iluvatar", iluvatar),
    "tianshu": ("iluvatar", tianshu),
    "metax": ("metax", metax),
    "musa": ("musa", musa),
}
