"""A vendor's compiler, as strict as its sources: compiler.py NAME NVCC ARGUMENT...

It rejects each flag that flags.json does not list for NAME. Then NVCC, a cpu toolkit with the mock SDK's headers,
does the work, but refuses inline PTX. The "unverified" flags are those that the toolchain files own up to.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

RULES = json.loads((Path(__file__).parent / "flags.json").read_text())
PASSED_ON = ("-D", "-U", "-I", "-isystem", "-include", "-std=", "-M", "-o ", "-E", "--gpu-max-threads-per-block")
TRANSLATED = {
    "-fgpu-rdc": ["-rdc=true"],
    "-rdc=true": ["-rdc=true"],
    "-Xarch_host -fopenmp=libomp": ["-Xcompiler=-fopenmp"],
    "-imacros __macro_mxcc.h": ["-include", "__macro_mxcc.h"],
}
DEVICE_ONLY = {"-fatbin", "--cuda-device-only"}


def read_arguments(name, words):
    """The flags, with a separate value after a space, and the input files."""
    patterns = RULES["any clang"]["flags"] + RULES[name]["flags"] + RULES[name].get("unverified", [])
    take_value = {pattern.split()[0] for pattern in patterns if " " in pattern}
    flags, files = [], []
    words = iter(words)
    for word in words:
        flag = f"{word} {next(words)}" if word in take_value else word
        if not flag.startswith("-"):
            files.append(flag)
        elif any(fnmatchcase(flag, pattern) for pattern in patterns):
            flags.append(flag)
        else:
            sys.exit(f"{name}: error: unknown argument: '{flag}'")
    return flags, files


def link(nvcc, flags, files):
    """Like the real ones, this merges the host code of its inputs with the linked device code."""
    output = next(flag[3:] for flag in flags if flag.startswith("-o "))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([nvcc, "-dlink", *files, "-o", f"{folder}/device.o"], check=True)
        merge = ["ar", "rcs", output] if "--emit-static-lib" in flags else ["ld", "-r", "-o", output]
        subprocess.run([*merge, *files, f"{folder}/device.o"], check=True)


def main(name, nvcc, *words):
    flags, files = read_arguments(name, words)
    links = "-r" in flags or "--emit-static-lib" in flags
    for pattern in RULES[name]["required"] + ([] if links else RULES[name].get("required to compile", [])):
        if not any(fnmatchcase(flag, pattern) for flag in flags):
            sys.exit(f"{name}: error: no argument like '{pattern}'")
    os.environ.pop("CUFERRY_INSIDE_NVCC", None)
    if links:
        return link(nvcc, flags, files)
    phase = "-fatbin" if DEVICE_ONLY & set(flags) and "-E" not in flags else "-c"
    command = [nvcc, "-x", "cu", "-Xcompiler=-fPIC", phase, *files]
    for flag in flags:
        if flag.startswith(("-D", "-I")):
            command.append(flag.replace("\\", "\\\\").replace(",", "\\,").replace('"', '\\"'))
        elif flag.startswith(PASSED_ON):
            command += flag.split(" ", 1)
        elif flag.startswith("-ivfsoverlay"):
            # An empty overlay would only keep the precompiled prelude from being used.
            overlay = flag.partition(" ")[2]
            command += (
                ["-Xcompiler", "-ivfsoverlay," + shlex.quote(overlay)] if Path(overlay + ".files").exists() else []
            )
        elif "-arch=mp_" in flag:
            command.append(f"-DMOCK_ARCHITECTURE={flag[-2:]}0")
        else:
            command += TRANSLATED.get(flag, [])
    os.execv(nvcc, command)


if __name__ == "__main__":
    main(*sys.argv[1:])
