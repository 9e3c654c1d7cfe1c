"""Reads what a call would do from the commands that --dryrun prints, in terms that NVIDIA's and ours share."""

import os
import re
import shlex

from command_line_generator import FILES

MACROS = re.compile(r"USER_|__NVCC__|__CUDACC_(VER|RDC|DEBUG|EXTENDED|RELAXED)|__CUDA_ARCH_LIST|CUDA_API_PER_THREAD")
HOST_FLAGS = {"-fPIC", "-Wall", "-pthread", "-g", "-fno-strict-aliasing"}
# Which operand of each of our own steps is its output.
STEP_OUTPUTS = {"embed": -1, "merge-rules": 3, "fingerprint": 4}


def commands_in(text):
    lines = [line[3:] for line in text.splitlines() if line.startswith("#$ ") and not re.match(r"#\$ \w+=", line)]
    return [shlex.split(line.replace("`gcc -print-prog-name=ar`", "ar")) for line in lines]


def tool(command):
    return os.path.basename(command[0])


def values(command, flag):
    """Of a flag that takes its value in the same word or the next."""
    pairs = zip(command, [*command[1:], ""], strict=True)
    return [following if word == flag else word[len(flag) :] for word, following in pairs if word.startswith(flag)]


def last(command, pattern):
    return next((word for word in reversed(command) if re.fullmatch(pattern, word)), None)


def users(words):
    return [word for word in words if "user" in word]


def macros(command):
    defined = {}
    for word, following in zip(command, [*command[1:], ""], strict=True):
        name, equals, text = (word[2:] or following).partition("=")
        if word[:2] in ("-D", "-U") and MACROS.match(name):
            defined[name] = None if word[1] == "U" else text if equals else "1"
    return {name: text for name, text in defined.items() if text is not None}


def side(command):
    """Which compilation of a source this is: a virtual architecture's, the host's, or a C or C++ file's."""
    if "--cuda-device-only" in command:
        return re.search(r"\d+", values(command, "--offload-arch=")[0])[0] + "0"
    if "--cuda-host-only" in command or "-D__CUDACC__" in command:
        return (values(command, "-D__CUDA_ARCH__=") or ["host"])[0]
    return values(command, "-x")[0]


def compilation(command):
    facts = {"macros": macros(command), "standard": last(command, "-std=.*")}
    facts |= {flag: users(values(command, flag)) for flag in ("-I", "-isystem", "-include")}
    if not side(command).isdigit():
        facts |= {"level": last(command, r"-O\d"), "flags": HOST_FLAGS.intersection(command)}
    return facts


def arithmetic(command):
    if tool(command) == "cicc":
        return tuple(values(command, f"-{name}=") == ["1"] for name in ("ftz", "prec_div", "prec_sqrt", "fmad"))
    return (
        "-fgpu-flush-denormals-to-zero" in command,
        not values(command, "-nvptx-prec-divf32="),
        not values(command, "-nvptx-prec-sqrtf32="),
        "-ffp-contract=off" not in command,
    )


def link(command):
    libraries = values(command, "-l")
    # Without a runtime, nvcc skips the device link, and so needs no device runtime.
    if not any(name.startswith("cudart") for name in libraries):
        libraries = [name for name in libraries if name != "cudadevrt"]
    return {
        "files": [word for word in command if word in FILES],
        "flags": (HOST_FLAGS | {"-shared"}).intersection(command) - {"-g"},
        "libraries": libraries,
        "folders": users(values(command, "-L")),
        "linker words": values(command, "-Xlinker"),
    }


def outputs(command):
    if command[1:2] == ["step"]:
        return [command[STEP_OUTPUTS[command[2]]]]
    if tool(command) == "ar":
        return [command[2]]
    if command[0] == "--":
        return [" ".join(command[5:])] if ">" in command else []
    return [command[i + 1] for i, word in enumerate(command) if word == "-o"] + values(command, "--create=")


def facts_of(text, temporary_folder, wants_host):
    """A dictionary whose keys name the facts. Asked for device code alone, nvcc compiles host code and drops it."""
    facts = {"outputs": set(), "images": set(), "ptxas": set(), "arithmetic": set()}
    for command in commands_in(text):
        name = tool(command)
        kept = [path for path in outputs(command) if path != "-" and not path.startswith(temporary_folder)]
        facts["outputs"] |= set(map(os.path.normpath, kept))
        source = next((word for word in command if word in FILES and not word.endswith(".h")), None)
        # Our -E also scans the other passes, for ccache.
        is_scan = any(".scan." in word for word in command)
        if name in ("gcc", "clang++") and source and not is_scan and (wants_host or side(command).isdigit()):
            facts |= {f"{source} {side(command)} {key}": fact for key, fact in compilation(command).items()}
        if name == "cicc" or ("--cuda-device-only" in command and "-S" in command):
            facts["arithmetic"].add(arithmetic(command))
        if name == "fatbinary" and "-link" not in command:
            facts["images"] |= {word.partition(",file=")[0] for word in values(command, "--image3=kind=")}
        # For a virtual architecture ptxas only checks, which we ask for more often.
        if name == "ptxas" and values(command, "-arch=sm_"):
            flags = [word for word in " ".join(command).replace("--fmad ", "--fmad=").split() if word.startswith("-")]
            # Debug information has the lines already.
            facts["ptxas"].add(" ".join(sorted(set(flags) - ({"--generate-line-info"} if "-g" in flags else set()))))
        if name == "nvlink" and not wants_host:
            facts["images"].clear()  # They were only for this link.
        if name == "g++":
            facts |= {f"link {key}": fact for key, fact in link(command).items()}
        if os.path.normpath(command[0]) in facts["outputs"]:
            facts["program"] = os.path.normpath(command[0])
    if not wants_host:
        facts["outputs"] = {path for path in facts["outputs"] if not path.endswith((".d", "/rule"))}
    return facts
