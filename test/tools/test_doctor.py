"""cuferry doctor --full builds and runs self-checking programs, and writes one report."""

import json

from harness import cuferry, write


def statuses(report):
    return {check["name"]: check["status"] for check in report["checks"]}


def test_every_program_passes_on_the_cpu(tmp_path):
    output = cuferry("doctor", "--full", cwd=tmp_path).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["cuferry-report.json"]
    report = json.loads((tmp_path / "cuferry-report.json").read_text())
    assert report["ok"] and "unfinished" not in report
    for name in ("warps", "ptx", "atomics", "doubles", "cublas", "cufft", "curand", "rdc"):
        assert statuses(report)[name] == "ok" and f"ok      {name}: " in output


def test_a_wrong_value_is_named_and_the_rest_still_runs(tmp_path):
    arguments = ["doctor", "--json", "--full=warps,managed", "-o", "a 中.json"]
    report = json.loads(cuferry(*arguments, target="cpu-as-hygon", cwd=tmp_path, status=1).stdout)
    assert report == json.loads((tmp_path / "a 中.json").read_text())
    warps, managed = report["checks"][-2:]
    assert (report["ok"], warps["status"], managed["status"]) == (False, "failed", "ok")
    assert "warpSize: element 0 is 64, not 32" in warps["detail"]


def test_an_absent_library_is_only_a_warning(tmp_path):
    write(tmp_path, {"cufft.h": "#include <absent_fft.h>\n"})
    result = cuferry("doctor", "--json", "--full=cufft", env={"NVCC_PREPEND_FLAGS": f"-I{tmp_path}"}, cwd=tmp_path)
    assert statuses(json.loads(result.stdout))["cufft"] == "warning"


def test_bad_arguments_are_refused_at_once(tmp_path):
    assert "there are atomics, " in cuferry("doctor", "--full=wraps", cwd=tmp_path, status=1).stderr
    assert "usage" in cuferry("doctor", "--ful", cwd=tmp_path, status=1).stderr
    assert "absent/r.json" in cuferry("doctor", "--full", "-o", "absent/r.json", cwd=tmp_path, status=1).stderr
    assert not list(tmp_path.iterdir())
