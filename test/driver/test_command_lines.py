"""Calls recorded from NVIDIA's nvcc 13.0.88, replayed. test/cases/command-lines.jsonl holds them."""

import json
import re
from pathlib import Path

import pytest
from harness import CASES, NVIDIA, cuferry, nvcc, run, toolkit, write

RECORDS = [json.loads(line) for line in (CASES / "command-lines.jsonl").read_text().splitlines()]

# Where cuferry differs on purpose, as docs/differences.md lists.
OUR_EXPECTATIONS = {
    "define-dollar-expanded-by-shell": {"exit": 0, "outputs": ["h.o"], "macros": {"A": "$WORD"}},
    "arch-too-old": {"exit": 0, "stderr_contains": ["no longer supports sm_70"], "images": ["compute_75", "sm_75"]},
}
# The cpu target holds one image, whatever the architectures.
ABOUT_NVIDIA_IMAGES = {"arch-too-old", "arch-native-without-gpu", "ptx-two-archs-refused"}


def for_version(expect, target):
    """The record's CUDA 13.0.88 becomes the version that the toolkit has."""
    version = json.loads((toolkit(target) / "toolkit.json").read_text())["cuda-version"]
    major, minor, build = version.split(".")
    text = json.dumps(expect).replace("release 13.0, V13.0.88", f"release {major}.{minor}, V{version}")
    macros = {"__CUDACC_VER_MAJOR__": major, "__CUDACC_VER_MINOR__": minor, "__CUDACC_VER_BUILD__": build}
    macros["CUDART_VERSION"] = str(int(major) * 1000 + int(minor) * 10)
    for name, value in macros.items():
        text = re.sub(rf'"{name}": "\d+"', f'"{name}": "{value}"', text)
    return json.loads(text)


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def macros_of(command, folder):
    words = command[: command.index("-o")]
    text = run(*words, "-E", "-dM", "-w", cwd=folder).stdout
    return dict(re.findall(r"^#define (\w+) ?(.*)$", text, re.MULTILINE))


def assert_in_order(wanted, command):
    remaining = iter(command)
    assert all(word in remaining for word in wanted), command


def check_commands(expect, steps, folder):
    def command(*names):
        return next(step["command"] for step in steps if step["name"] in names)

    for key, names in (("macros", ("host compiler", "host pass")), ("device_macros", ("device pass",))):
        if key in expect:
            defined = macros_of(command(*names), folder)
            assert {name: defined.get(name) for name in expect[key]} == expect[key]
    for prefix, name in (("host", "host compiler"), ("link", "host linker")):
        if f"{prefix}_args" in expect:
            # The macro's two halves stand behind -D.
            assert_in_order(expect[f"{prefix}_args"], [word.removeprefix("-D") for word in command(name)])
        for word in expect.get(f"{prefix}_args_absent", []):
            assert word not in command(name)
    if "host_program" in expect:
        assert Path(command("host compiler")[0]).name == expect["host_program"]


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["name"])
def test_recorded_call(record, target, tmp_path):
    expect = for_version(OUR_EXPECTATIONS.get(record["name"], record["expect"]), target)
    if target == "cpu" and record["name"] in ABOUT_NVIDIA_IMAGES:
        expect = {"exit": 0}
    if record["name"] == "arch-native-without-gpu" and Path("/dev/nvidiactl").exists():
        pytest.skip("this machine has a GPU")
    options = {"cwd": tmp_path, "env": record.get("env")}
    write(tmp_path, record.get("files", {}))
    for arguments in record.get("setup", []):
        nvcc(target, *arguments, **options)
    before = files_in(tmp_path)

    result = nvcc(target, *record["args"], status=expect["exit"], **options)

    if "outputs" in expect:
        assert sorted(files_in(tmp_path) - before) == expect["outputs"]
    for text in expect.get("stderr_contains", []):
        assert text in result.stderr
    for text in expect.get("stdout_contains", []):
        assert text in result.stdout
    assert result.stdout == expect.get("stdout", result.stdout)
    for name, text in expect.get("file_text", {}).items():
        assert (tmp_path / name).read_text() == text
    if "images" in expect and target == "nvidia":
        images = re.findall(r"--image3=kind=(\w+),sm=(\w+)", result.stderr)
        assert sorted(("sm_" if kind == "elf" else "compute_") + number for kind, number in images) == expect["images"]
    if any(key.startswith(("macros", "device_", "host_", "link_")) for key in expect):
        explanation = cuferry("explain", "--json", *record["args"], target=target, **options).stdout
        check_commands(expect, json.loads(explanation)["commands"], tmp_path)
