"""Generated kernels give the answers of their twins on the host, and make every optimisation of `cpu` fire."""

import re
from collections import defaultdict

import pytest
from harness import PRIVATE, ROOT, needs_gpu, run, toolkit, write
from kernel_generator import programs
from kernel_generator.batches import source, write_batches

SEED, COUNT = 1, 200
CHECK = ROOT / "scripts/check-kernels"
# One process builds the corpus for all.
pytestmark = pytest.mark.xdist_group("corpus")


def optimisations():
    rows = [line.split() for line in run(PRIVATE / "cuferry-lower", "list").stdout.splitlines()]
    return {name for stage, name, kind in rows if stage in ("cpu", "cpu-vector") and kind == "optimisation"}


class Corpus:
    def __init__(self, folder):
        self.folder = folder
        self.device = programs.Device(folder, toolkit("cpu"))
        self.answers = {}
        self.faults = []
        # For each pass, by file, the kernels that it changed.
        self.fired = defaultdict(lambda: defaultdict(set))
        twin = programs.Twin(folder)
        for path in write_batches(folder, SEED, COUNT):
            twin.build(path, folder / "twin")
            expected = programs.run(folder / "twin", programs.kernels_in(path))
            self.answers |= expected
            report, faults = self.check(path, "report,verify")
            self.faults += faults
            for name, subject in re.findall(r"^fired (\S+): (.*)", report, re.M):
                # A pass over the module names its file.
                kernels = " ".join(expected) if subject == str(path) else subject
                self.fired[name][path].update(map(int, re.findall(r"kernel(\d+)", kernels)))

    def check(self, path, passes):
        report = self.device.build(path, self.folder / "program", env={"CUFERRY_PASSES": passes})
        expected = {name: self.answers[name] for name in programs.kernels_in(path)}
        faults = []
        for workers in ("1", "3"):
            found = programs.run(self.folder / "program", expected, env={"CUFERRY_CPU_WORKERS": workers})
            faults += [f"{passes}, {workers} workers: {fault}" for fault in programs.differences(expected, found)]
        return report, faults


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return Corpus(tmp_path_factory.mktemp("corpus"))


def test_kernels_are_right_on_cpu(corpus):
    assert len(corpus.answers) == COUNT
    assert corpus.faults == []


def test_every_optimisation_and_variant_fires(corpus):
    assert len(optimisations()) > 20
    assert optimisations() - corpus.fired.keys() == set()


def test_kernels_are_right_without_an_optimisation_that_changed_them(corpus, tmp_path):
    faults = []
    for name in sorted(optimisations() & corpus.fired.keys()):
        numbers = sorted(max(corpus.fired[name].values(), key=len))[:4]
        if not numbers:
            continue  # It fires before inlining, in no kernel of its own. The run without any covers it.
        write(tmp_path, {"some.cu": source(SEED, numbers)})
        report, found = corpus.check(tmp_path / "some.cu", f"report,skip={name}")
        assert f"fired {name}:" not in report
        faults += found
    assert faults + corpus.check(corpus.folder / "batch00000.cu", "skip=all")[1] == []


@needs_gpu
def test_kernels_are_right_on_nvidia():
    run(CHECK, "--seed", SEED, "--count", COUNT, "--target", "nvidia", "--flags=-arch=native")


def test_the_command_reports_wrong_failing_and_invalid_kernels(tmp_path):
    bodies = {
        "right": "out[threadIdx.x] = n;",
        "wrong": "PTX(out[threadIdx.x] = 0, out[threadIdx.x] = threadIdx.x == 33);",
        "fails": "PTX(0, __trap());",
        "races": "out[0] = threadIdx.x;",
        "overflows": "out[threadIdx.x] = (int)big + (int)threadIdx.x;",
    }
    text = '#include "kernels.h"\n'
    for name, body in bodies.items():
        text += f"__global__ void {name}(const U* in, U* out, U* zeros, U n, U big) {{ {body} }}\n"
        text += f"TEST({name}, 64, 0, 0, {{1, 1, 1, 32, 1, 1, 5, 0}}, {{1, 1, 1, 64, 1, 1, 5, 0x7fffffff}});\n"
    write(tmp_path, {"some.cu": text})
    assert run(CHECK, tmp_path / "some.cu", status=1).stdout.splitlines() == [
        "wrong: wrong in launch 1",
        "fails: cudaErrorLaunchFailure in launch 0",
        "races: is not a valid test: race in the twin",
        "overflows: is not a valid test: SIGILL in the twin",
        "5 kernels compared, 4 faults",
    ]
