"""ccache, sccache and distcc in front of nvcc, or behind it."""

import os
import re
import shutil
import socket
import subprocess
import time

import pytest
from harness import BUILD, NVIDIA, NVIDIA_NVCC, need_program, needs_cuda, nvcc, run, toolkit, write

TWO_SIDED = """#ifdef __CUDA_ARCH__
#include "device.h"
#else
#include "host.h"
#endif
__global__ void kernel(int* x) { *x = VALUE; }
int value() { return VALUE; }
"""


class Ccache:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"CCACHE_DIR": str(folder / "ccache")}
        self.command = ["env", "-u", "CCACHE_DISABLE", need_program("ccache")]
        self.save({"a.cu": TWO_SIDED, "device.h": "#define VALUE 1\n", "host.h": "#define VALUE 2\n"})

    def save(self, files):
        write(self.folder, files)
        # ccache does not trust a file that is as new as the compilation.
        for name in files:
            os.utime(self.folder / name, (time.time() - 60,) * 2)

    def hits(self, root, *flags, **variables):
        run(*self.command, "-z", env=self.env)
        run(*self.command, root / "bin/nvcc", *flags, "-c", "a.cu", cwd=self.folder, env={**self.env, **variables})
        counts = dict(line.split() for line in run(*self.command, "--print-stats", env=self.env).stdout.splitlines())
        hits = int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"])
        assert hits + int(counts["cache_miss"]) == 1
        return hits == 1


@pytest.mark.parametrize("target", ["cpu", NVIDIA_NVCC])
def test_ccache_hits_until_either_pass_changes(tmp_path, target):
    cache = Ccache(tmp_path)
    assert [cache.hits(toolkit(target)) for _ in range(2)] == [False, True]
    for header in ("host.h", "device.h"):
        cache.save({header: "#define VALUE 33\n"})
        assert not cache.hits(toolkit(target)), header


def test_ccache_tells_apart_targets_hidden_flags_and_builds_of_cuferry(tmp_path):
    prefix = tmp_path / "prefix"
    for part in ("bin", "lib", "share", "toolkits"):
        shutil.copytree(BUILD / part, prefix / part, symlinks=True)
    cache = Ccache(tmp_path)
    root = prefix / "toolkits/cpu"
    assert not cache.hits(root)
    assert not cache.hits(prefix / "toolkits/cpu-as-hygon")
    assert not cache.hits(root, NVCC_APPEND_FLAGS="--fmad=false")
    assert cache.hits(root)
    with open(prefix / "lib/cuferry/cuferry-lower", "ab") as tool:
        tool.write(b"another build")
    assert not cache.hits(root)


def test_ccache_tells_apart_variables_that_change_the_object_and_no_others(tmp_path):
    cache = Ccache(tmp_path)
    assert not cache.hits(toolkit("cpu"))
    vector = (tmp_path / "a.o").read_bytes()
    assert not cache.hits(toolkit("cpu"), CUFERRY_CPU_LOWERING="scalar")
    assert (tmp_path / "a.o").read_bytes() != vector
    assert cache.hits(toolkit("cpu"), CUFERRY_CPU_WORKERS="3", CUFERRY_CACHE_SIZE="0", CUFERRY_CPU_LOWERING="")


@pytest.mark.parametrize(
    ("target", "name", "value"),
    [
        ("cpu", "CUFERRY_PASSES", "report"),
        ("cpu", "NVCC_APPEND_FLAGS", "-rdc=true"),
        ("cpu", "SOURCE_DATE_EPOCH", "5"),
        ("amd", "ROCM_PATH", "/elsewhere"),
        pytest.param("nvidia-nvcc", "PTXAS_FLAGS", "-O0", marks=needs_cuda),
    ],
)
def test_the_fingerprint_covers_the_environment(tmp_path, target, name, value):
    write(tmp_path, {"a.cu": ""})
    texts = [nvcc(target, "-E", "a.cu", cwd=tmp_path, env=env).stdout for env in ({}, {}, {name: value})]
    first, again, changed = (re.search("<cuferry [0-9a-f]{32}>", text)[0] for text in texts)
    assert first == again != changed


def test_ccache_sees_a_header_of_the_host_pass_move(tmp_path):
    cache = Ccache(tmp_path)
    source = '#ifndef __CUDA_ARCH__\n#include "place.h"\n#endif\n'
    cache.save({"a.cu": source, "old/place.h": "const char* place = __FILE__;\n", "new/other.h": ""})
    assert not cache.hits(toolkit("cpu"), "-Iold", "-Inew")
    (tmp_path / "old/place.h").rename(tmp_path / "new/place.h")
    assert not cache.hits(toolkit("cpu"), "-Iold", "-Inew")
    assert b"new/place.h" in (tmp_path / "a.o").read_bytes()


def test_preprocessing_prints_the_device_pass_whatever_the_host_pass_says(tmp_path):
    write(tmp_path, {"a.cu": "#ifndef __CUDA_ARCH__\n#error host\n#endif\nlast __CUDA_ARCH__\n"})
    result = nvcc("cpu", "-E", "a.cu", cwd=tmp_path)
    assert result.stderr == ""
    assert result.stdout.startswith('# 1 "a.cu"\n') and result.stdout.endswith("last 750\n")


def test_host_flags_shape_what_preprocessing_prints(tmp_path):
    write(tmp_path, {"a.cu": "#define MINE 3\nlast MINE\n"})
    macros = nvcc("cpu", "-E", "-Xcompiler", "-dM", "a.cu", cwd=tmp_path).stdout
    assert "#define MINE 3\n" in macros and "#define __CUDA_ARCH__ 750\n" in macros and "last 3" not in macros
    both = nvcc("cpu", "-E", "-Xcompiler=-dD,-P", "a.cu", cwd=tmp_path).stdout
    assert both.endswith("#define MINE 3\nlast 3\n") and "\n# 1 " not in both


def test_sccache_is_refused(tmp_path):
    write(tmp_path, {"a.cu": ""})
    shutil.copy("/bin/sh", tmp_path / "sccache")
    script = '"$0" --dryrun --keep -c a.cu || exit 7'
    result = run(tmp_path / "sccache", "-c", script, toolkit("cpu") / "bin/nvcc", cwd=tmp_path, status=7)
    assert "use ccache" in result.stderr and "clang" not in result.stderr


class Worker:
    """A distccd on loopback that cannot see the project's folder."""

    def __init__(self, folder, project):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.log = folder / f"{self.port}.log"
        write(folder, {"commands": f"{BUILD / 'bin/cuferry-worker'}\n"})
        # In a user namespace it is not root, and so keeps the identity that can read this build.
        hidden = [need_program("bwrap"), "--dev-bind", "/", "/", "--tmpfs", project, "--unshare-user", "--uid", "1000"]
        # distccd leaves its process group, but not a namespace of processes.
        hidden += ["--unshare-pid", "--die-with-parent"]
        daemon = [need_program("distccd"), "--daemon", "--no-detach", "--listen=127.0.0.1", "--allow=127.0.0.1"]
        self.process = subprocess.Popen(
            [*hidden, *daemon, f"--port={self.port}", f"--log-file={self.log}", "--log-level=info", "--jobs=2"],
            env={**os.environ, "DISTCC_CMDLIST": str(folder / "commands")},
        )
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.1)
        pytest.fail("distccd did not start")

    def jobs_done(self):
        return self.log.read_text().count("COMPILE_OK")

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
def test_distcc_workers_make_the_same_objects_and_may_die(tmp_path, target):
    project = tmp_path / "项目 one"
    files = {
        "src/a.cu": '#include "../once.h"\n#include <once.h>\n__global__ void kernel(int* x) {\n'
        "#pragma unroll COUNT\nfor (int i = 0; i < 8; ++i) x[i] = once();\n}\nconst char* name = __FILE__;\n",
        "once.h": b"#pragma once\r\n// \xd6\xd0\xce\xc4\r\ninline __device__ int once() { return COUNT; }\r\n",
        "bad.cu": "int f() { return undeclared; }\n",
    }
    write(project, files)
    workers = [Worker(tmp_path, project) for _ in range(2)]
    hosts = " ".join(f"127.0.0.1:{worker.port}/1" for worker in workers)
    remote = {"CUFERRY_LAUNCHER": need_program("distcc"), "DISTCC_HOSTS": hosts, "DISTCC_DIR": str(tmp_path)}

    def build(source, env=None):
        arguments = ["-g", "-lineinfo", "-DCOUNT=4", "-I", project, "-MMD", "-c", source]
        result = nvcc(target, *arguments, cwd=project, env=env)
        return result.stderr, (project / "a.o").read_bytes(), (project / "a.d").read_text()

    try:
        for source in ("src/a.cu", project / "src/a.cu"):
            local = build(source)
            assert build(source, remote) == local
        assert sum(worker.jobs_done() for worker in workers) == 4
        assert all(worker.jobs_done() > 0 for worker in workers)
        assert "undeclared" in nvcc(target, "-c", "bad.cu", cwd=project, env=remote, status=2).stderr
        workers[0].kill()
        assert build(source, remote)[1:] == local[1:]
    finally:
        for worker in workers:
            worker.kill()


def test_a_launcher_that_is_absent_or_fails_is_named(tmp_path):
    write(tmp_path, {"a.cu": ""})
    absent = nvcc("cpu", "-c", "a.cu", cwd=tmp_path, env={"CUFERRY_LAUNCHER": "no-such-launcher"}, status=1)
    assert "'no-such-launcher', which is not a program" in absent.stderr
    assert "'false' failed" in nvcc("cpu", "-c", "a.cu", cwd=tmp_path, env={"CUFERRY_LAUNCHER": "false"}).stderr
    assert (tmp_path / "a.o").exists()
