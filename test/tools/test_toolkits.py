"""env.sh, the toolkits that it makes, and cuferry's commands."""

import json
import os
import re

import pytest
from harness import (
    BUILD,
    CUDA,
    ON_ARM,
    ROOT,
    chosen,
    cuferry,
    need_program,
    needs_cuda,
    nvcc,
    run,
    toolkit,
    without_cuda,
    write,
)

AXPY = ROOT / "examples/axpy.cu"
USUAL, OTHER = ("armv8-a", "armv8.2-a") if ON_ARM else ("x86-64-v3", "x86-64-v2")


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_choosing_again_undoes_the_earlier_choice(shell):
    need_program(shell)
    script = f'echo "$PATH"; source "$1" cpu:{OTHER}; nvcc -v 2>&1 | grep TOP=;'
    script += 'source "$1" cpu; echo "$PATH"; echo "$CUDA_HOME $CUDA_PATH"'
    before, choice, top, _, after, homes = chosen("cpu", script, BUILD / "env.sh", shell=shell).stdout.splitlines()
    assert before == after and before.startswith(f"{toolkit('cpu')}/bin:")
    assert choice.startswith(f"cuferry: target cpu:{OTHER}") and os.environ["XDG_DATA_HOME"] in top
    assert homes == f"{toolkit('cpu')} {toolkit('cpu')}"


@pytest.mark.parametrize(("choice", "message"), [("cpus", "did you mean 'cpu'"), ("cpu:sm_80", USUAL)])
def test_a_bad_choice_changes_nothing(choice, message):
    result = run("bash", "-c", 'source "$0" "$1"; echo "$? $PATH"', BUILD / "env.sh", choice)
    assert result.stdout == f"1 {os.environ['PATH']}\n" and message in result.stderr


@pytest.mark.skipif(os.path.exists("/dev/nvidiactl") or os.path.exists("/dev/kfd"), reason="this machine has a GPU")
def test_cpu_is_the_default_with_no_gpu():
    assert run("bash", "-c", 'source "$0"', BUILD / "env.sh").stdout.startswith("cuferry: target cpu,")


def test_toolkits_differ_as_ccache_sees_them():
    made = chosen(f"cpu:{OTHER}", "command -v nvcc").stdout.strip()
    launchers = [*(BUILD / "toolkits").glob("*/bin/nvcc"), made]
    for measure in (os.path.getsize, os.path.getmtime):
        assert len({measure(path) for path in launchers}) == len(launchers)


def test_a_toolkit_under_an_awkward_path(tmp_path):
    data = tmp_path / "数据 $HOME 'a' `b` !c"
    script = 'nvcc "$1" -o app; ./app; echo "$CUDA_HOME"'
    passed, home = chosen(
        "cpu:native", script, AXPY, cwd=tmp_path, env={"XDG_DATA_HOME": str(data)}
    ).stdout.splitlines()
    assert passed == "PASSED!" and home.startswith(str(data))


@needs_cuda
def test_an_sdk_elsewhere_is_remembered(tmp_path):
    (tmp_path / "sdk/bin").mkdir(parents=True)
    for name in ("bin/ptxas", "include", "lib64", "nvvm"):
        (tmp_path / "sdk" / name).symlink_to(CUDA / name)
    script = 'eval "$(cuferry env nvidia)" >/dev/null; cat "$CUDA_HOME/toolkit.json"'
    manifest = chosen("cpu", script, env={"CUDA_HOME": str(tmp_path / "sdk")}).stdout
    assert json.loads(manifest)["sdk"] == str(tmp_path / "sdk")


def test_a_missing_sdk_is_named_with_its_remedy():
    result = run(*without_cuda(), BUILD / "bin/cuferry", "env", "nvidia", env={"PATH": "/bin"}, status=1)
    assert "CUDA toolkit was not found" in result.stderr and "CUDA_HOME" in result.stderr


def test_targets():
    targets = {target["name"]: target for target in json.loads(cuferry("targets", "--json").stdout)["targets"]}
    assert targets["cpu"]["usable"] and targets["nvidia"]["usable"] == (CUDA / "bin/ptxas").exists()
    assert all(target["reason"] and target["verified"] for target in targets.values())
    table = cuferry("targets").stdout.splitlines()
    assert len(table) <= 24 and max(map(len, table)) <= 100
    assert [line.split()[0] for line in table[1:-2]] == list(targets)
    assert re.search(r"^cpu +yes +run on x86-64", "\n".join(table), re.MULTILINE)
    assert f"verified: {targets['amd']['verified']}\n" in cuferry("targets", "amd").stdout
    assert "did you mean 'amd'" in cuferry("targets", "amdd", status=1).stderr


def test_doctor(tmp_path):
    report = json.loads(cuferry("doctor", "--json").stdout)
    assert report["ok"] and {check["name"]: check["status"] for check in report["checks"]}["run"] == "ok"
    sick = json.loads(cuferry("doctor", "--json", env={"PATH": str(tmp_path)}, status=1).stdout)
    assert [check["name"] for check in sick["checks"] if check["status"] == "failed"] == ["g++"]
    assert all(check["remedy"] for check in sick["checks"] if check["status"] != "ok")


def test_doctor_looks_for_rocms_libraries_where_programs_do(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libhipfft.so").touch()
    report = json.loads(cuferry("doctor", "--json", target="amd", env={"ROCM_PATH": str(tmp_path)}, status=None).stdout)
    (check,) = (check for check in report["checks"] if check["name"] == "cuFFT (hipFFT)")
    assert (check["status"], check["detail"]) == ("ok", str(tmp_path / "lib/libhipfft.so"))


def test_explain():
    arguments = ["-c", "a.cu", "--use_fast_math", "--restrict"]
    explanation = json.loads(cuferry("explain", "--json", *arguments).stdout)
    outcomes = {item["argument"]: item for item in explanation["arguments"]}
    assert outcomes["--ftz=true"]["implied-by"] == "--use_fast_math" and outcomes["--ftz=true"]["flags"]
    assert outcomes["--restrict"]["outcome"] == "harmless" and outcomes["--restrict"]["why"]
    printed = nvcc("cpu", "--dryrun", *arguments).stderr.splitlines()
    assert len(explanation["commands"]) == len([line for line in printed if line.startswith("#$ /")])
    assert "--optix-ir: refused" in cuferry("explain", "--optix-ir", status=1).stdout


def usr_local(*mounts):
    """A command prefix under which /usr/local holds only what `mounts` put there, and we are not root."""
    return [
        need_program("bwrap"),
        "--unshare-user",
        "--uid",
        "1000",
        "--dev-bind",
        "/",
        "/",
        "--tmpfs",
        "/usr/local",
        *mounts,
    ]


@pytest.mark.parametrize(
    "mounts",
    [[], ["--dir", CUDA], ["--dir", f"{CUDA}-9", "--symlink", "cuda-9", CUDA]],
    ids=["absent", "folder", "link"],
)
def test_run_shows_the_toolkit_as_usr_local_cuda(mounts, tmp_path):
    script = 'cuferry run sh -c \'/usr/local/cuda/bin/nvcc "$0" && ./a.out; exit 7\' "$1" || echo $?;'
    script += "ls /usr/local/cuda/ | wc -l"
    assert chosen("cpu", script, AXPY, cwd=tmp_path, prefix=usr_local(*mounts)).stdout == "PASSED!\n7\n0\n"


@needs_cuda
@pytest.mark.parametrize("target", ["nvidia", "nvidia-nvcc"])
def test_run_when_the_folder_is_the_sdk_itself(target, tmp_path):
    script = 'cuferry run /usr/local/cuda/bin/nvcc -V; cuferry run /usr/local/cuda/bin/nvcc "$1"'
    result = chosen(target, script, AXPY, cwd=tmp_path, prefix=usr_local("--bind", CUDA.resolve(), CUDA))
    assert "cuferry" in result.stdout and (tmp_path / "a.out").exists()


@pytest.mark.parametrize("target", ["cpu", pytest.param("nvidia", marks=needs_cuda)])
def test_what_run_writes_in_usr_local_is_kept_or_fails(target, tmp_path):
    mounts = ["--dir", "/usr/local/lib"]
    refused = ["/usr/local/new"]
    if target == "nvidia":
        mounts += ["--ro-bind", CUDA.resolve(), CUDA]
        refused.append(f"{CUDA}/bin/new")
    script = 'cuferry run touch /usr/local/lib/kept; ls /usr/local/lib; for new; do cuferry run mkdir "$new" || :; done'
    result = chosen(target, script, *refused, cwd=tmp_path, prefix=usr_local(*mounts))
    assert result.stdout == "kept\n"
    assert result.stderr.count("Read-only file system") == len(refused)


def test_run_where_namespaces_are_forbidden(tmp_path):
    write(tmp_path, {"bwrap": "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n"})
    (tmp_path / "bwrap").chmod(0o755)
    result = cuferry("run", "true", env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}, status=1)
    assert "namespaces" in result.stderr and f"CUDA_PATH={toolkit('cpu')}" in result.stderr


def test_nvidias_folders_mean_the_toolkits_on_other_targets():
    printed = nvcc("cpu", "--dryrun", "a.cu", "-I/usr/local/cuda/include", "-L/usr/local/cuda-12.4/lib64/").stderr
    assert "-I/usr/local/cuda" not in printed and "-L/usr/local/cuda" not in printed
