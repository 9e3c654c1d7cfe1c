"""Builds a file of kernels into a program, for a device or as the twin, and runs it."""

import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

SUPPORT = Path(__file__).parent / "support"
HOST = ["g++", "-std=c++20", f"-I{SUPPORT}"]


class BuildError(Exception):
    pass


def build(*command, env=None):
    """Returns what the compiler printed."""
    words = [str(word) for word in command]
    result = subprocess.run(words, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    if result.returncode:
        raise BuildError(f"{shlex.join(words)}\n{result.stderr}")
    return result.stderr


class Twin:
    """g++ compiles the kernels, with checks that stop at any undefined arithmetic or index."""

    def __init__(self, folder):
        self.objects = [folder / "twin-main.o", folder / "twin.o"]
        for source, object in zip(("main.cpp", "twin.cpp"), self.objects, strict=True):
            build(*HOST, "-O2", "-c", SUPPORT / source, "-o", object)

    def build(self, source, program):
        checks = "signed-integer-overflow,shift,integer-divide-by-zero,bounds,float-cast-overflow"
        flags = ["-w", f"-fsanitize={checks}", "-fsanitize-undefined-trap-on-error"]
        build(*HOST, *flags, "-x", "c++", source, "-x", "none", *self.objects, "-lboost_context", "-o", program)


class Device:
    def __init__(self, folder, toolkit, flags=()):
        self.nvcc = [toolkit / "bin/nvcc", "-w", f"-I{SUPPORT}", *flags]
        self.objects = [folder / f"{toolkit.name}-main.o", folder / f"{toolkit.name}-device.o"]
        build(*HOST, "-O2", "-c", SUPPORT / "main.cpp", "-o", self.objects[0])
        build(*self.nvcc, "-c", SUPPORT / "device.cu", "-o", self.objects[1])

    def build(self, source, program, env=None):
        flags = re.match(r"(?:// nvcc:(.*))?", source.read_text())[1] or ""
        return build(*self.nvcc, *shlex.split(flags), source, *self.objects, "-o", program, env=env)


def kernels_in(source):
    return re.findall(r"^TEST\((\w+)", source.read_text(), re.M)


def run(program, kernels, env=None):
    """For each kernel its checksums, or how it failed. A program that fails starts again at the next kernel."""
    answers = {}
    while left := [name for name in kernels if name not in answers]:
        result = subprocess.run([program, *left], env={**os.environ, **(env or {})}, capture_output=True, text=True)
        lines = [line.partition(" ") for line in result.stdout.splitlines()]
        if not lines:
            raise BuildError(f"{program} does not start\n{result.stderr}")
        answers |= {name: answer for name, _, answer in lines}
        if result.returncode < 0:
            stop = signal.Signals(-result.returncode)
            answers[lines[-1][0]] += " hang" if stop in (signal.SIGVTALRM, signal.SIGALRM) else f" {stop.name}"
    return answers


def is_checksums(answer):
    return re.fullmatch(r"[0-9a-f]{16}( [0-9a-f]{16})*", answer) is not None


def differences(expected, found):
    """A line for each kernel that the twin could not judge, or that a device got wrong."""
    for name, answer in expected.items():
        if not is_checksums(answer):
            yield f"{name}: is not a valid test: {answer.split()[-1]} in the twin"
        elif not is_checksums(found[name]):
            yield f"{name}: {found[name].split()[-1]} in launch {len(found[name].split()) - 1}"
        elif found[name] != answer:
            pairs = enumerate(zip(answer.split(), found[name].split(), strict=True))
            yield f"{name}: wrong in launch {', '.join(str(k) for k, (right, got) in pairs if right != got)}"
