"""What the end-to-end tests share: where the build is, and how to call a toolkit and a program."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "test/cases"
BUILD = Path(os.environ.get("CUFERRY_BUILD", ROOT / "build"))
PRIVATE = BUILD / "lib/cuferry"
CUDA = Path("/usr/local/cuda")

needs_cuda = pytest.mark.skipif(not (CUDA / "bin/ptxas").exists(), reason="no CUDA toolkit is installed")
needs_gpu = pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="no NVIDIA GPU")


def run(*command, cwd=None, env=None, status=0, timeout=600, stdin=None):
    """Runs a command and checks its exit status (None: any). `env` is laid over the environment."""
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, "LC_ALL": "C", **(env or {})},
        input=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
    )
    assert status is None or result.returncode == status, f"{shlex.join(result.args)}\n{result.stdout}\n{result.stderr}"
    return result


def toolkit(target):
    return BUILD / "toolkits" / target


def nvcc(target, *arguments, **options):
    return run(toolkit(target) / "bin/nvcc", *arguments, **options)


def case_flags(source):
    """The nvcc flags that a case names in its first line."""
    first = Path(source).read_text(errors="replace").partition("\n")[0]
    return shlex.split(first.removeprefix("// nvcc:")) if first.startswith("// nvcc:") else []


def assert_passes(program, *arguments, **options):
    output = run(program, *arguments, timeout=120, **options).stdout
    assert output.splitlines()[-1:] == ["PASSED"], output


def need_program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")
