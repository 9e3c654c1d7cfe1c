"""Installed trees and packages, a build with no LLVM, the man page, completion and versions."""

import json
import re
import shutil

import pytest
from harness import BUILD, PRIVATE, ROOT, chosen, cuferry, need_program, run, write

PROGRAM = """#include <cstdio>
#if __has_include(<cuda/std/type_traits>)
#include <cuda/std/type_traits>
#define WITH " with libcu++"
#else
#define WITH ""
#endif
__global__ void kernel() { printf("ran" WITH "\\n"); }
int main() { kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""


def run_main_job(prefix, env_sh, folder):
    """With the prefix read-only, and the checkout, the build and what scripts/setup fetched all gone."""
    write(folder, {"main.cu": PROGRAM})
    gone = [
        path for path in (BUILD, ROOT, ROOT.home() / ".local/share/cuferry", "/opt/cuferry") if (ROOT / path).exists()
    ]
    mounts = ["--ro-bind", prefix, prefix, *(word for path in gone for word in ("--tmpfs", path))]
    script = 'source "$0" cpu >/dev/null && nvcc main.cu && ./a.out'
    result = run(need_program("bwrap"), "--dev-bind", "/", "/", *mounts, "bash", "-c", script, env_sh, cwd=folder)
    assert result.stdout == ("ran with libcu++\n" if (PRIVATE / "include/cub").exists() else "ran\n")


def test_an_installed_tree_can_move_and_needs_nothing_else(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = tmp_path / "moved here"
    shutil.move(tmp_path / "first", prefix)
    run_main_job(prefix, prefix / "share/cuferry/env.sh", tmp_path)
    assert [path for path in (prefix / "lib").rglob("*") if not path.resolve().is_relative_to(prefix)] == []


def test_the_debian_package(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd")
    (package,) = tmp_path.glob("cuferry_*.deb")
    assert "clang-22" in run(need_program("dpkg-deb"), "--field", package, "Depends").stdout
    root = tmp_path / "root"
    run("dpkg-deb", "-x", package, root)
    assert all(path.exists() for path in (root / "usr").rglob("*")) and (root / "usr/bin/cuferry").exists()
    run_main_job(root, root / "usr/share/cuferry/env.sh", tmp_path)


def test_a_build_with_no_llvm_is_planned_without_it(tmp_path):
    configure = ["cmake", "-S", ROOT, "-B", tmp_path, "-GNinja", "-DCUFERRY_LLVM_CONFIG=" + str(tmp_path / "absent")]
    assert "without LLVM" in run(*configure).stdout
    assert (tmp_path / "toolkits").is_dir(), "the install needs it, even where no target is usable"
    commands = run("ninja", "-C", tmp_path, "-t", "commands").stdout
    assert "bin/cuferry" in commands and "libcuferry_hip.a" in commands
    assert not re.search(r"llvm-\d|libLLVM|clang-cpp|bin/clang", commands)


def test_a_tree_with_no_llvm_says_what_it_lacks(tmp_path):
    lacking = shutil.ignore_patterns(
        "cuferry-lower",
        "cuferry-check",
        "cuferry-rewrite",
        "cuferry-hazards",
        "cuferry-*.so",
        "dialect*.cfg",
        "dialect-include",
    )
    for part in ("bin", "lib", "share"):
        shutil.copytree(BUILD / part, tmp_path / part, symlinks=True, ignore=lacking)
    program = tmp_path / "bin/cuferry"
    assert "built without LLVM" in run(program, "env", "cpu", status=1).stderr
    assert "built without LLVM" in run(program, "check", tmp_path, status=1).stderr
    need_program("hipcc")
    report = json.loads(run(program, "doctor", "--json", "amd-hipcc:gfx906").stdout)
    statuses = {check["name"]: check["status"] for check in report["checks"]}
    assert (statuses["source rewrite"], statuses["cuferry check"], statuses["build"]) == ("warning", "warning", "ok")


def test_version_names_what_was_found():
    lines = cuferry("--version").stdout.splitlines()
    assert re.fullmatch(r"cuferry \d+\.\d+\.\d+", lines[0])
    assert any(re.search(r"clang\+\+: .*version 22\.", line) for line in lines)


def test_the_man_page_and_completion_know_every_command():
    commands = re.findall(r"^  cuferry ([a-z-]+)", cuferry("--help").stdout, re.MULTILINE)
    page = (BUILD / "share/man/man1/cuferry.1").read_text().replace("\\-", "-")
    assert len(commands) > 8 and all(re.search(rf"^\.B[RI]? {name}\b", page, re.MULTILINE) for name in commands)

    def complete(*words):
        script = 'source "$1"; shift; COMP_WORDS=(cuferry "$@"); COMP_CWORD=$#; _cuferry_words; echo "${COMPREPLY[@]}"'
        return chosen("cpu", script, BUILD / "share/bash-completion/completions/cuferry", *words).stdout.split()

    assert set(complete("")) >= set(commands)
    assert complete("env", "cpu-") == ["cpu-as-hygon", "cpu-as-iluvatar"]
    assert complete("check", "--") == ["--json", "--target="]


@pytest.mark.parametrize(
    ("words", "choices"), [("doc", "doctor"), ("env cpu-", "cpu-as-hygon"), ("check --", "--target= --json")]
)
def test_completion_in_zsh(words, choices):
    script = """words=(cuferry ${=2}) && CURRENT=$#words PREFIX=$words[-1]
    compadd() { print -- ${@[${@[(i)--]}+1,-1]} }
    () { source $1 } $1"""
    need_program("zsh")
    offered = chosen("cpu", script, BUILD / "share/zsh/vendor-completions/_cuferry", words, shell="zsh").stdout
    assert set(choices.split()) <= set(offered.split())
