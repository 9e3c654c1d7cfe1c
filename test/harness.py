"""What the end-to-end tests share: where the build is, and how to call a toolkit and a program."""

import os
import platform
import re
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
PROCESSOR = platform.machine()
ON_ARM = PROCESSOR == "aarch64"
# An environment in which LLVM's verifier runs between the passes.
VERIFIED = {"CUFERRY_PASSES": "verify"}

needs_cuda = pytest.mark.skipif(not (CUDA / "bin/ptxas").exists(), reason="no CUDA toolkit is installed")
needs_gpu = pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="no NVIDIA GPU")
needs_x86 = pytest.mark.skipif(ON_ARM, reason="it is about x86-64's own instructions, types or files")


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


def topics_of(source):
    """The topics of a program that uses cases/topics.h. One that keeps them in a table writes TOPIC_ROW."""
    text = Path(source).read_text(errors="replace")
    return re.findall(r"(?<!#define )\bTOPIC(?:_ROW)?\((\w+)", text) if '/topics.h"' in text else []


def assert_topic_passes(topic, program, env=None, **options):
    output = run(program, timeout=120, env={"TOPIC": topic, **(env or {})}, **options).stdout.splitlines()
    assert f"topic {topic}" in output and output[-1] == "PASSED", "\n".join(output)


def need_program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def dependency(name):
    """A folder that scripts/setup fills from conda-forge."""
    for deps in (Path.home() / ".local/share/cuferry/deps", Path("/opt/cuferry/deps")):
        if (deps / name).exists():
            return deps / name
    pytest.skip(f"{name} is not installed: scripts/setup --tests needs a conda client for it")


def cuferry(*arguments, target="cpu", env=None, **options):
    return run(
        BUILD / "bin/cuferry", *arguments, env={"CUFERRY_TOOLKIT": str(toolkit(target)), **(env or {})}, **options
    )


def chosen(target, script, *arguments, shell="bash", prefix=(), **options):
    """Runs a shell script after `source env.sh TARGET`. The arguments are its $1, $2 and so on."""
    choose = f"source {shlex.quote(str(BUILD / 'env.sh'))} {shlex.quote(target)} >/dev/null && set -e\n"
    return run(*prefix, shell, "-c", choose + script, shell, *arguments, **options)


def without_cuda():
    """A command prefix under which no NVIDIA toolkit can be read."""
    installed = {path.resolve() for path in CUDA.parent.glob("cuda*") if path.is_dir()}
    if not installed:
        return []
    return [need_program("bwrap"), "--dev-bind", "/", "/", *(word for path in installed for word in ("--tmpfs", path))]


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def runs_here(target):
    return target.startswith("cpu") or Path("/dev/nvidiactl").exists()


def skip_without_cccl(target, *sources):
    uses_cccl = any(re.search(r"include <(thrust|cub|cuda|nv)/", path.read_text(errors="replace")) for path in sources)
    if uses_cccl and not target.startswith("nvidia") and not (PRIVATE / "include/thrust").exists():
        pytest.skip("CCCL is not installed")


def skip_for_processor(source):
    if ON_ARM and "\n// only: x86-64" in source.read_text(errors="replace"):
        pytest.skip("its host code is for x86-64")


NVIDIA = pytest.param("nvidia", marks=needs_cuda)
NVIDIA_NVCC = pytest.param("nvidia-nvcc", marks=needs_cuda)
