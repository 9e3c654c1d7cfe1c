"""Our device functions have the overloads of NVIDIA's, so that a project's own overloads win and lose as with nvcc.

Both sets are read from clang's syntax tree: NVIDIA's from what its nvcc preprocesses, ours from a device pass.
"""

import re
from collections import defaultdict

import pytest
from dry_run import commands_in
from harness import CUDA, need_program, needs_cuda, nvcc, run

pytestmark = needs_cuda

SOURCE = "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#include <cuda_fp8.h>\n"
SIGNATURE = re.compile(r"(.*?) ?\(([^()]*)\)( noexcept.*| throw.*| __attribute__.*)?")
DUMP = ["-fsyntax-only", "-w", "-ferror-limit=0", "-Xclang", "-ast-dump"]

# Names that are not compared.
OTHER_NAMES = {
    "the runtime's functions have a test of their own": r"(__)?cuda[A-Z].*",
    "the parts of NVIDIA's headers, which no program calls": (
        r"__(internal_|float_simpl_|\w+_internal$|\w+_impl$|(d|f[24]?|i|ill|ll|u|u128|ull|us)Atomic).*"
    ),
    "clang has it built in, or it is a macro": r"__syncthreads|__prof_trigger|new.*|delete.*",
    "it takes a long double, which device code computes as a double": r"__(finite|isinf|isnan|signbit)l",
}
ABSENT = {
    "cpu": {"__cluster_map_shared_multicast", "__nv_aligned_device_malloc", "__pm0", "__pm1", "__pm2", "__pm3"},
    "nvidia": set(),
}
# clang's prelude declares more than nvcc's headers, and makes some functions for the device alone.
EXTRA = {"cpu": [], "nvidia": ["__brkpt: void (int) is extra"]}
DEVICE_ONLY = {"cpu": r"$^", "nvidia": r"__vi(add|b)?(max|min)3?_\w+|__nv_bswap\d+"}


def normal(signature):
    """The parameters' types, however they are spelled; and the result's, unless it depends on a template's."""
    result, parameters = SIGNATURE.fullmatch(signature).group(1, 2)
    text = re.sub(r"\b(_Tp|_Type|_T)\b", "T", f"{result} ({parameters})")
    text = re.sub(r"(?<=[(,])( ?)const ([\w ]+)(?=[,)])", r"\1\2", text)
    for spelling, meaning in [
        (r"(?<=\*)(const|__restrict)+|\b(struct|enum) |(?<=\()void(?=\))|(?<![\w>])::", ""),
        (r"\bsize_t\b", "unsigned long"),
        (r"\bclock_t\b", "long"),
        (r"__cuferry::LaneMask", "unsigned int"),
    ]:
        text = re.sub(spelling, meaning, text)
    return text[text.rindex("(") :] if re.search(r"\bT\b", text) else text


def overloads_in(dump):
    """For each global function's name: its signatures, each with the sides that can call it."""
    declarations = []
    ancestors = []
    for line in dump.splitlines():
        if not (node := re.match(r"([| `]*)-(\w+) ", line)):
            continue
        ancestors[len(node[1]) // 2 :] = [node[2]]
        path = [kind for kind in ancestors if kind not in ("LinkageSpecDecl", "FunctionTemplateDecl")]
        if path == ["FunctionDecl"]:
            name, signature = re.search(r" (\S+) '([^']*)'", line).groups()
            declarations.append((name, signature, set(), re.search(r" implicit |_instantiation", line)))
        elif path[:-1] == ["FunctionDecl"] and (side := re.search(r'CUDA(Device|Host)Attr|"(device|host)"', line)):
            declarations[-1][2].add((side[1] or side[2]).lower())
    overloads = defaultdict(lambda: defaultdict(set))
    for name, signature, sides, is_generated in declarations:
        # None of NVIDIA's has parentheses among its parameters.
        if not is_generated and "decltype" not in signature and SIGNATURE.fullmatch(signature):
            overloads[name][normal(signature)] |= sides or {"host"}
    return overloads


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signatures")
    (folder / "a.cu").write_text(SOURCE)
    return folder


@pytest.fixture(scope="module")
def nvidias(folder):
    text = run(CUDA / "bin/nvcc", "-E", "-arch=sm_90", "a.cu", cwd=folder).stdout
    (folder / "a.ii").write_text(
        re.sub(r"__attribute__\(\((device|host)\)\)", r'__attribute__((annotate("\1")))', text)
    )
    # The bodies are full of errors for a host compiler, which leave the declarations whole.
    overloads = overloads_in(run(need_program("clang++-22"), *DUMP, "a.ii", cwd=folder, status=None).stdout)
    return {
        name: signatures
        for name, signatures in overloads.items()
        if any("device" in sides for sides in signatures.values())
        and not any(re.fullmatch(pattern, name) for pattern in OTHER_NAMES.values())
    }


def standard_names(folder):
    """The C++ library adds overloads to these, which nvcc knows to have device code and which we must declare."""
    (folder / "c.cpp").write_text("#include <cmath>\n#include <cstdlib>\n#include <ctime>\n")
    return set(
        re.findall(r"using ::(\w+);|\n +(\w+)\((?:float|double|_Tp) __x", run("g++", "-E", "c.cpp", cwd=folder).stdout)
    )


@pytest.mark.parametrize("target", ["cpu", "nvidia"])
def test_overload_sets_are_nvidias(target, folder, nvidias):
    plan = nvcc(target, "--dryrun", "-arch=sm_90", "-fdevice-syntax-only", "-c", "a.cu", cwd=folder).stderr
    device_pass = next(command for command in commands_in(plan) if "--cuda-device-only" in command)
    ours = overloads_in(run(*device_pass, *DUMP, cwd=folder).stdout)
    standard = {name for pair in standard_names(folder) for name in pair}
    assert len(nvidias) > 1000 and len(nvidias["__shfl_sync"]) == 12
    assert nvidias.keys() - ours.keys() == ABSENT[target]

    differences = []
    for name in sorted(nvidias.keys() & ours.keys()):
        for signature in sorted(nvidias[name].keys() | ours[name].keys()):
            wanted, got = nvidias[name].get(signature), ours[name].get(signature)
            if name in standard and (not wanted or name == "copysign"):
                continue
            # CUDA 12 removed the overloads for texture and surface references.
            if not wanted and "__cuferry_references" in signature:
                continue
            if not wanted or not got:
                differences.append(f"{name}: {signature} is {'extra' if got else 'missing'}")
            elif wanted - got - ({"host"} if re.fullmatch(DEVICE_ONLY[target], name) else set()):
                differences.append(f"{name}: {signature} is for {sorted(got)}, not {sorted(wanted)}")
    assert differences == EXTRA[target], "\n".join(differences)
