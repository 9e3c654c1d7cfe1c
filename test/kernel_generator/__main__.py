"""Builds random kernels for a target, runs them, and compares their results with those of a twin on the host."""

import argparse
import json
import os
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .batches import source, write_batches
from .programs import BuildError, Device, Twin, differences, kernels_in, run

STEPS = ["twin", "build", "run"]


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/check-kernels", description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="check these files instead, such as one being reduced")
    add("--count", type=int, default=200)
    add("--seed", type=int, default=1)
    add("--print", type=int, metavar="NUMBER", help="print a file with this kernel alone")
    add("--target", default="cpu", help="a target's name, or the folder of a toolkit such as /usr/local/cuda")
    add("--flags", type=shlex.split, default=[], help="more flags for nvcc, as in --flags=-arch=sm_90")
    add("--folder", type=Path, help="keep the sources, the twin's answers and the programs here")
    add("--steps", nargs="*", choices=STEPS, default=STEPS, help="do only these; the folder has what others left")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    return parser.parse_args()


def check(arguments, folder):
    build = Path(os.environ.get("CUFERRY_BUILD", Path(__file__).parents[2] / "build"))
    toolkit = Path(arguments.target).absolute() if "/" in arguments.target else build / "toolkits" / arguments.target
    steps = arguments.steps
    twin = Twin(folder) if "twin" in steps else None
    device = Device(folder, toolkit, arguments.flags) if "build" in steps else None

    def faults_in(path):
        answers, program = folder / f"{path.stem}.json", folder / f"{path.stem}-{toolkit.name}"
        try:
            if twin:
                twin.build(path, folder / f"{path.stem}-twin")
                answers.write_text(json.dumps(run(folder / f"{path.stem}-twin", kernels_in(path))))
            if device:
                print(device.build(path, program), end="", file=sys.stderr)
            if "run" not in steps:
                return []
            return list(differences(json.loads(answers.read_text()), run(program, kernels_in(path))))
        except BuildError as error:
            return [f"{path.name}: {error}"]

    paths = arguments.files or list(write_batches(folder, arguments.seed, arguments.count))
    count = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for faults in pool.map(faults_in, paths):
            count += len(faults)
            print(*(fault + "\n" for fault in faults), sep="", end="", flush=True)
    kernels = sum(len(kernels_in(path)) for path in paths)
    print(f"{kernels} kernels {'compared' if 'run' in steps else 'prepared'}, {count} faults")
    return count != 0


def main():
    arguments = parse_arguments()
    if arguments.print is not None:
        return print(source(arguments.seed, [arguments.print]), end="")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.folder or Path(temporary)).absolute()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            return check(arguments, folder)
        except (BuildError, OSError) as error:
            return f"scripts/check-kernels: {error}"


sys.exit(main())
