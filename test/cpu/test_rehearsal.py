"""The cpu-as-* targets: a program meets the bare warp size and limits of another GPU, and poisoned memory."""

import json

import pytest
from harness import BUILD, ROOT, assert_passes, nvcc, run, toolkit

DATA = ROOT / "test/data/rehearsal"
EXAMPLE = ROOT / "examples/rehearsal.cu"
POISON = 0xFFFFFFFF
REFUSED = -1
EITHER = {
    **dict.fromkeys(["warp", "sum", "reported"], 64),
    **dict.fromkeys(["managed", "reused", "pitched", "pooled"], POISON),
    "active": 2**64 - 1,
    "odd": 0xAAAAAAAAAAAAAAAA,
    "last": 63,
    "variable": 0,
    "threads256": 256,
    "threads4097": REFUSED,
    "bounded": 1024,
    "shared64": 1,
    "shared129": REFUSED,
}
HYGON = {**EITHER, "threads512": REFUSED, "threads4096": REFUSED, "shared128": REFUSED}
ILUVATAR = {**EITHER, "threads512": 512, "threads4096": 4096, "shared128": 1}


def facts(result):
    return {name: int(value) for name, value in map(str.split, result.stdout.splitlines())}


def test_hygon_with_a_plain_link(tmp_path):
    nvcc("cpu-as-hygon", "-c", DATA / "device.cu", cwd=tmp_path)
    run("g++", "device.o", f"-L{toolkit('cpu-as-hygon')}/lib64", "-lcudart_static", cwd=tmp_path)
    result = run(tmp_path / "a.out")
    assert facts(result) == HYGON
    for part in ("launch bounds (256)", "count_threads", "__launch_bounds__(512)", "--gpu-max-threads-per-block=512"):
        assert part in result.stderr


def test_the_flag_raises_the_bound_also_for_relocatable_code(tmp_path):
    nvcc("cpu-as-hygon", "-dc", "--gpu-max-threads-per-block=1024", DATA / "device.cu", cwd=tmp_path)
    nvcc("cpu-as-hygon", "device.o", cwd=tmp_path)
    assert facts(run(tmp_path / "a.out")) == {**HYGON, "threads512": 512}


def test_iluvatar(tmp_path):
    nvcc("cpu-as-iluvatar", DATA / "device.cu", cwd=tmp_path)
    assert facts(run(tmp_path / "a.out")) == ILUVATAR


@pytest.mark.parametrize(
    ("target", "flags", "expected"),
    [
        ("cpu", [], "32 1024 49152 0"),
        ("cpu-as-hygon", ["-cudart=shared"], "64 1024 65536 -1"),
        ("cpu-as-iluvatar", ["-x", "cu"], "64 4096 131072 -1"),
    ],
)
def test_a_program_without_kernels(tmp_path, target, flags, expected):
    nvcc(target, *flags, DATA / "query.c", cwd=tmp_path)
    assert run(tmp_path / "a.out").stdout.strip() == expected


def test_limits_come_from_the_toolchain_file(tmp_path):
    (tmp_path / "toolchains").mkdir()
    toolchain = {"version": 1, "extends": "cpu-as-hygon", "limits": {"max-threads-per-block": 768, "launch-bound": 512}}
    (tmp_path / "toolchains/cpu-as-acme.json").write_text(json.dumps(toolchain))
    script = '. "$1" cpu-as-acme >&2 && nvcc "$2" && ./a.out'
    environment = {"CUFERRY_PATH": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    result = run("bash", "-c", script, "-", BUILD / "env.sh", DATA / "device.cu", cwd=tmp_path, env=environment)
    assert facts(result) == {**HYGON, "threads512": 512, "bounded": REFUSED}


@pytest.mark.parametrize("name", ["hygon", "iluvatar"])
def test_limits_are_those_of_the_real_target(name):
    def limits(target):
        toolchain = json.loads((ROOT / f"toolchains/{target}.json").read_text())
        inherited = limits(toolchain["extends"]) if "extends" in toolchain else {}
        return {**inherited, **toolchain.get("limits", {})}

    assert limits(name).items() <= limits(f"cpu-as-{name}").items()


def test_the_example_is_right_on_cpu_and_wrong_in_rehearsal_until_mended(tmp_path):
    nvcc("cpu", EXAMPLE, cwd=tmp_path)
    assert_passes(tmp_path / "a.out")
    nvcc("cpu-as-hygon", EXAMPLE, cwd=tmp_path)
    assert run(tmp_path / "a.out", status=1).stdout == "sum 14272, expected 32640\nFAILED\n"
    (warning,) = run(BUILD / "bin/cuferry", "check", "--target=cpu-as-hygon", EXAMPLE).stdout.splitlines()
    assert "write warpSize / 2" in warning
    (tmp_path / "mended.cu").write_text(EXAMPLE.read_text().replace("offset = 16", "offset = warpSize / 2"))
    nvcc("cpu-as-hygon", "mended.cu", cwd=tmp_path)
    assert_passes(tmp_path / "a.out")
