"""Seeded nvcc command lines: the options that builds use, in every spelling and order, and a few mistakes."""

import random

SOURCES = ["a.cu", "a.cu", "a.cu", "a.cu", "sub/b.x.cu", "c d.cu", "e.cpp", "f.c", "g.cc"]
OBJECTS = ["h.o", "libi.a", "libj.so"]
FILES = sorted({*SOURCES, *OBJECTS, "user1.h", "user2.h", "out/.keep"})

# Each row: the long name, the short name, and the values to draw from, if it takes one.
PHASES = [
    *[("compile", "c")] * 6,
    ("device-c", "dc"),
    ("device-c", "dc"),
    ("device-link", "dlink"),
    ("preprocess", "E"),
    ("generate-dependencies", "M"),
    ("generate-nonsystem-dependencies", "MM"),
    *[(name, name) for name in ("ptx", "cubin", "fatbin", "lib", "link", "shared")],
]
# nvcc takes these with another phase too, and then contradicts one of the two.
LONE_PHASES = [("device-w", "dw"), ("run", "run")]
MACROS = ["USER_A", "USER_A=2", "USER_B=x y", "USER_A=1,USER_C", 'USER_B="1,2"', r"USER_C=1\,2", r"USER_A=\"s\""]
MACROS += ["USER_B=", "USER_C=a=b", "USER_C=-1", "USER_A=中文", "USER_B='c'", ",USER_C,,"]
FOLDERS = ["user1", "user2", "user 3", "user1,user2", "./user4/", '"user,5"']
HOST_FLAGS = ["-fPIC", "-Wall,-fPIC", "-Wall -pthread", ',"-Wall","-fPIC"', "'-fPIC'", "-DUSER_A=9", "-UUSER_B", "-O1"]
HOST_FLAGS += ["-Iuser6", r"-DUSER_C=\\\"s\\\"", "-g", "-fno-strict-aliasing"]
VIRTUAL = ["compute_75", "compute_80", "compute_86", "compute_90", "compute_90a", "compute_100f", "compute_120"]
REAL = [name.replace("compute", "sm") for name in VIRTUAL] + ["sm_89", "sm_103"]
TRUTH = ["true", "false"]
OPTIONS = [
    *[("define-macro", "D", MACROS)] * 3,
    ("undefine-macro", "U", ["USER_A", "USER_B,USER_C"]),
    ("include-path", "I", FOLDERS),
    ("system-include", "isystem", FOLDERS),
    ("pre-include", "include", ["user1.h", "user2.h,user1.h"]),
    ("library-path", "L", FOLDERS),
    ("library", "l", ["user1", "user2,user1", ":libuser.so.1"]),
    *[("output-file", "o", ["result", "result.o", "out/r.x.o", "r 1.o"])] * 3,
    ("output-directory", "odir", ["out", "out/"]),
    ("generate-dependencies-with-compile", "MD"),
    ("generate-nonsystem-dependencies-with-compile", "MMD"),
    ("dependency-output", "MF", ["rule.d", "out/rule"]),
    ("dependency-target-name", "MT", ["goal"]),
    ("generate-dependency-targets", "MP"),
    ("optimize", "O", ["0", "1", "2", "3"]),
    ("debug", "g"),
    ("device-debug", "G"),
    ("generate-line-info", "lineinfo"),
    ("dopt", "dopt", ["on"]),
    ("std", "std", ["c++11", "c++14", "c++17", "c++20"]),
    ("x", "x", ["cu", "cu", "c++", "c"]),
    ("relocatable-device-code", "rdc", TRUTH),
    ("no-device-link", "nodlink"),
    ("use_fast_math", "use_fast_math"),
    *[(name, name, TRUTH) for name in ("ftz", "prec-div", "prec-sqrt", "fmad")],
    ("maxrregcount", "maxrregcount", ["32", "64"]),
    ("default-stream", "default-stream", ["legacy", "null", "per-thread"]),
    *[(name, name) for name in ("expt-relaxed-constexpr", "extended-lambda", "expt-extended-lambda", "m64")],
    ("cudart", "cudart", ["none", "shared", "static"]),
    ("cudadevrt", "cudadevrt", ["none", "static"]),
    *[("compiler-options", "Xcompiler", HOST_FLAGS)] * 2,
    ("linker-options", "Xlinker", ["--user", "-rpath,user1", '"user,2"', "-rpath=user3"]),
    ("ptxas-options", "Xptxas", ["-v", "-O1,-v", "-dlcm=cg"]),
    ("threads", "t", ["1"]),  # With more, nvcc prints its commands into one another.
    ("disable-warnings", "w"),
    ("Werror", "Werror", ["all-warnings", "reorder,cross-execution-space-call"]),
    ("forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"),
    *[("gpu-architecture", "arch", [*VIRTUAL, *REAL, "all-major"])] * 3,
]
MISTAKES = ["-fPIC", "-Wall", "-pthread", "-Os", "-std=gnu++17", "-rdc", "-c=1", "--D=USER_A", "-define-macro=USER_A"]
MISTAKES += ["-ox.o", "-xcu", "-arch=sm_77", "-arch=80", "-code=sm_80", "-ftz=1", "k.cuh", '-DUSER_A="', "--"]


def spell(draw, long, short, values=None):
    name = draw.choice([f"--{long}", f"-{short}", f"-{short}"])
    if values is None:
        return [name]
    value = draw.choice(values)
    joined = [[name + value]] * 2 if name in ("-D", "-U", "-I", "-L", "-l", "-O", "-t") else []
    return draw.choice([[name, value], [f"{name}={value}"], *joined])


def code_request(draw):
    """Mostly code that can be made from the architecture."""
    architecture = draw.choice(VIRTUAL)
    natural = [architecture, architecture.replace("compute", "sm")]
    codes = ",".join(draw.sample(natural + draw.sample(REAL + VIRTUAL, draw.choice([0, 0, 1])), draw.randint(1, 2)))
    if draw.random() < 0.25:
        return spell(draw, "gpu-architecture", "arch", [architecture]) + spell(draw, "gpu-code", "code", [codes])
    forms = [f"[{codes}]", f'"{codes}"'] + [codes] * ("," not in codes)
    fields = draw.sample([f"arch={architecture}", f"code={draw.choice(forms)}"], 2)
    return spell(draw, "generate-code", "gencode", [",".join(fields)])


def in_options_file(words):
    return "\n".join('"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"' for word in words)


def command_line(seed):
    """The arguments, the environment, and the text of the options file flags.rsp."""
    draw = random.Random(seed)
    count = draw.choice([0, 0, 1, 1, 1, 1, 1, 2])
    groups = [spell(draw, *row) for row in draw.sample(PHASES + LONE_PHASES * (count == 1), count)]
    groups += [spell(draw, *row) for row in draw.sample(OPTIONS, draw.randint(0, 9))]
    groups += [code_request(draw) for _ in range(draw.choice([0, 0, 0, 1, 1, 2]))]
    groups += [[word] for word in draw.sample(MISTAKES, draw.random() < 0.1)]
    draw.shuffle(groups)
    options_file, environment = "", {}
    if groups and draw.random() < 0.2:
        options_file = in_options_file(groups.pop())
        groups.append(spell(draw, "options-file", "optf", ["flags.rsp"]))
    if groups and draw.random() < 0.2:
        environment[draw.choice(["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"])] = " ".join(groups.pop(0))
    inputs = draw.sample(SOURCES, draw.choice([1, 1, 1, 1, 2])) + draw.sample(OBJECTS, draw.choice([0, 0, 0, 1]))
    groups += [[name] for name in dict.fromkeys(inputs)]
    draw.shuffle(groups)
    return [word for group in groups for word in group], environment, options_file
