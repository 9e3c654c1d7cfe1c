#!/usr/bin/env python3
"""Stands in for cuferry-lower, so that target cpu runs a program in waves with one program counter, as AMD's are.

The device code gets amd's pass schedule-lanes, amd's device library and LLVM's optimiser. Its blocks are then numbered
in the order in which a wave runs them, and wave.cpp lets only the lanes at the earliest one run.

$LOCKSTEP is a JSON object: the `folder` with the real tool, the `lanes` of a wave, the `passes` of amd that run, the
folder with the `library`'s bitcode, and the `model`, which is wave.cpp.
"""

import itertools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

SETTINGS = json.loads(os.environ["LOCKSTEP"])
FOLDER = Path(SETTINGS["folder"])
LOWER = FOLDER / "cuferry-lower"
LANES = SETTINGS["lanes"]
LIBRARY = [Path(SETTINGS["library"]) / f"{part}32.bc" for part in ("warps", "scheduler")]
OF_LIBRARY = r"@__cuferry_(lane_index|active_mask|warp_sync|ballot|match|shuffle|barrier\w*|grid_sync)\("
ACROSS_LANES = re.compile(r"@wave_(?!mbcnt)|\b(volatile|atomic|atomicrmw|cmpxchg)\b")
CALL = re.compile(r"\bcall [^@]*(@(?!llvm\.|wave_|__cuferry_)|%[\w.]+\()")


def through(text, *command):
    path = FOLDER / f"{os.getpid()}.ll"
    path.write_text(text)
    return subprocess.run([*command, path, "-o", "-"], stdout=subprocess.PIPE, text=True, check=True).stdout


def reached(starts, edges, among):
    found, pending = set(), list(starts)
    while pending:
        if (block := pending.pop()) in among and block not in found:
            found.add(block)
            pending += edges[block]
    return found


def in_order(entry, edges, among):
    """Topological, with each loop as a list of its own."""
    finished, seen, stack = [], {entry}, [(entry, iter(edges[entry]))]
    while stack:
        block = next((each for each in stack[-1][1] if each in among and each not in seen), None)
        if block is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(block)
            stack.append((block, iter(edges[block])))
    sources = {block: [] for block in among}
    for block in among:
        for each in set(edges[block]) & among - {entry}:
            sources[each].append(block)
    order, left = [], set(finished)
    for block in reversed(finished):
        if block in left:
            loop = reached(sources[block], sources, left)
            order.append(in_order(block, edges, loop) if loop else block)
            left -= loop | {block}
    return order


def with_steps(head, body, positions):
    blocks = {}
    for text in f"entry:\n{body}".split("\n\n"):
        labels, lines = re.fullmatch(r"((?:\S+:.*\n)+)((?s:.*))", text).groups()
        blocks[labels.splitlines()[-1].partition(":")[0]] = lines.splitlines()
    edges = {name: re.findall(r"label %([^\s,]+)", "\n".join(lines)) for name, lines in blocks.items()}

    def step():
        return f"  call void @wave_step(i32 {next(positions)})"

    def add_steps(order, is_loop):
        has_steps = False
        for item in order:
            if isinstance(item, list):
                has_steps |= add_steps(item, True)
                continue
            lines, is_in_step = [], False
            for line in blocks[item]:
                is_call = CALL.search(line)
                if (is_call or ACROSS_LANES.search(line)) and not is_in_step:
                    lines.append(step())
                    has_steps = is_in_step = True
                lines += (
                    ["  call void @wave_call(i32 1)", line, "  call void @wave_call(i32 -1)"] if is_call else [line]
                )
                is_in_step &= not is_call and "@wave_s_barrier" not in line
            blocks[item] = lines
        if is_loop and has_steps:
            blocks[order[-1]].insert(-1, step())
        return has_steps

    entry = next(iter(blocks))
    add_steps(in_order(entry, edges, set(blocks)), False)
    if "ptx_kernel" in head:
        blocks[entry].insert(0, "  call void @wave_start()")
    return "\n".join([head, *(line for name, lines in blocks.items() for line in [f"{name}:", *lines]), "}"])


def in_lockstep(source, options):
    text = subprocess.check_output([LOWER, "portable", *options, source, "-o", "-"], text=True)
    # AMD's back end would complain of NVIDIA's processor.
    text = re.sub(r'"target-(cpu|features)"=', r'"own-\1"=', text)
    passes = [f"--run={SETTINGS['passes']}", "--verify", "--arch=" + ("gfx942" if LANES == 64 else "gfx1100")]
    text = through(text, LOWER, "passes", "--platform=amd", *passes)
    library = subprocess.check_output(["llvm-link-22", "-S", *LIBRARY], text=True)
    library = re.sub(r"^(target |!llvm.module.flags).*", "", library, flags=re.M)
    library = re.sub(r"(@__cuferry_wave_size) = .*", rf"\1 = internal addrspace(1) constant i32 {LANES}", library)
    (FOLDER / "library.ll").write_text(re.sub(OF_LIBRARY, r"@amd_\1(", library))
    text = through(
        re.sub(OF_LIBRARY, r"@amd_\1(", text),
        "llvm-link-22",
        "-S",
        "--suppress-warnings",
        "--override",
        FOLDER / "library.ll",
    )
    inlined = "-force-attribute=__cuferry_schedule:alwaysinline"
    pipeline = "-passes=default<O2>,function(lower-switch,fix-irreducible,loop-simplify,instnamer)"
    text = through(text, "opt-22", "-S", "--strip-debug", inlined, pipeline)
    text = re.sub(r"@llvm\.amdgcn\.([\w.]+)", lambda name: "@wave_" + name[1].replace(".", "_"), text)
    text = re.sub(r"^declare .*@wave_.*\n", lambda line: re.sub(r" immarg| #\d+", "", line[0]), text, flags=re.M)
    positions = itertools.count(1)
    text = re.sub(
        r"^(define .*)\n((?s:.*?))\n}", lambda match: with_steps(*match.groups(), positions), text, flags=re.M
    )
    text = re.sub(r'"own-(cpu|features)"=', r'"target-\1"=', text)
    text += "declare void @wave_start()\ndeclare void @wave_step(i32)\ndeclare void @wave_call(i32)\n"
    model = ["--target=nvptx64-nvidia-cuda", f"-DLANES={LANES}", "-O1", "-emit-llvm", "-c", SETTINGS["model"]]
    subprocess.run(["clang-22", *model, "-o", FOLDER / "wave.bc"], check=True)
    return through(text, "llvm-link-22", "-S", "--suppress-warnings", "--override", FOLDER / "wave.bc")


def main():
    arguments = sys.argv[1:]
    if arguments[0] == "compile":
        source = next(word for word in arguments if word.endswith(".bc"))
        (FOLDER / "lockstep.ll").write_text(in_lockstep(source, [word for word in arguments if word.startswith("--")]))
        arguments[arguments.index(source)] = str(FOLDER / "lockstep.ll")
        arguments += [f"--warp-size={LANES}", "--mask-bits=64", "--skip=vectorise", "--skip=inline-calls"]
    os.execv(LOWER, [LOWER, *arguments])


main()
