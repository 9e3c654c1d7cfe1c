"""Users' flag maps and toolchain files: how they extend ours, and how their mistakes are reported."""

import json

import pytest
from harness import BUILD, ROOT, chosen, cuferry, run, toolkit, write

TOOLCHAIN = {"version": 1, "extends": "cpu", "flagmap": "mine"}
FLAG_MAP = {"version": 1, "extends": "clang-lowering"}


def lay_out(folder, toolchain=TOOLCHAIN, flag_map=FLAG_MAP):
    texts = [value if isinstance(value, str) else json.dumps(value) for value in (toolchain, flag_map)]
    write(folder, {"toolchains/mine.json": texts[0], "flagmaps/mine.json": texts[1]})
    return {"CUFERRY_PATH": str(folder)}


def test_a_users_map_changes_one_option_from_any_shell(tmp_path):
    flag_map = json.dumps(FLAG_MAP | {"options": {"restrict": {"flags": {"c++": ["-DMARK=7"]}}}}, indent=1)
    env = lay_out(tmp_path, flag_map="\ufeff" + flag_map.replace("\n", "\r\n"))
    write(tmp_path, {"h.cpp": "MARK OTHER\n"})
    script = "unset CUFERRY_PATH; nvcc -E --restrict -DOTHER=8 h.cpp"
    assert "7 8" in chosen("mine", script, cwd=tmp_path, env=env).stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version: this cuferry reads versions up to 1"),
        ({"limit": {}}, "limit: unknown key; did you mean 'limits'?"),
        ({"limits": {"warp-size": "64"}}, "limits.warp-size: expected a whole number"),
        ({"compiler": ["{sdks}/cc"]}, "compiler[0]: unknown placeholder {sdks}"),
        ({"extends": "mine"}, "extends: 'mine' extends itself"),
        ({"flagmap": "none"}, "flagmap: there is no flagmaps/none.json"),
        ({"layout": {"../x": ["/"]}}, "layout.../x: must lie inside the toolkit"),
        ({"architectures": {"default": ["z80"]}}, "architectures.default[0]: 'z80' is not among 'names'"),
        ({"devices": {"query": ["true"], "pattern": "("}}, "devices.pattern: "),
    ],
)
def test_a_mistake_in_a_toolchain_file(change, message, tmp_path):
    result = cuferry("env", "mine", env=lay_out(tmp_path, toolchain=TOOLCHAIN | change), status=1)
    assert f"{tmp_path}/toolchains/mine.json: {message}" in result.stderr


@pytest.mark.parametrize(
    ("flag_map", "message"),
    [
        (
            FLAG_MAP | {"options": {"ftzz": {"harmless": "x"}}},
            "options.ftzz: nvcc has no option with this long name; did",
        ),
        (
            FLAG_MAP | {"options": {"ftz=yes": {"harmless": "x"}}},
            "options.ftz=yes: the option does not take this value",
        ),
        (FLAG_MAP | {"options": {"ftz": {"harmless": ""}}}, "options.ftz.harmless: give the reason"),
        (FLAG_MAP | {"options": {"ftz": {}}}, "options.ftz: needs exactly one of"),
        (FLAG_MAP | {"options": {"ftz": {"flags": {"gpu": []}}}}, "options.ftz.flags.gpu: unknown tool"),
        ({"version": 1, "extends": "common"}, "options."),
        ({"extends": "common"}, "version: missing"),
        ('{"version": 1,\n}', "parse error at line 2"),
        ("[" * 100000, "nested deeper than the limit"),
    ],
    ids=range(9),
)
def test_a_mistake_in_a_flag_map(flag_map, message, tmp_path):
    result = cuferry("env", "mine", env=lay_out(tmp_path, flag_map=flag_map), status=1)
    assert f"{tmp_path}/flagmaps/mine.json: {message}" in result.stderr


@pytest.mark.parametrize("file", sorted((ROOT / "toolchains").glob("*.json")), ids=lambda path: path.stem)
def test_each_shipped_toolchain_has_a_total_map(file):
    report = next(
        item for item in json.loads(cuferry("targets", "--json").stdout)["targets"] if item["name"] == file.stem
    )
    assert report["description"] and ".json: " not in report["reason"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version: this cuferry reads versions up to 1"),
        ({"cuda-version": "a.b.c"}, "cuda-version: expected three numbers"),
        ({"cuda-version": "99999999999.0.0"}, "cuda-version: expected three numbers"),
    ],
)
def test_a_mistake_in_a_toolkits_manifest(change, message, tmp_path):
    write(tmp_path, {"toolkit.json": json.dumps(json.loads((toolkit("cpu") / "toolkit.json").read_text()) | change)})
    result = run(BUILD / "bin/cuferry", "nvcc", tmp_path, "--version", status=1)
    assert f"{tmp_path}/toolkit.json: {message}" in result.stderr
