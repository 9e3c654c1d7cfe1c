"""The self-checking programs and projects under test/cases."""

import functools
import shutil

import pytest
from harness import (
    CASES,
    VERIFIED,
    assert_passes,
    assert_topic_passes,
    case_flags,
    chosen,
    need_program,
    needs_cuda,
    needs_gpu,
    nvcc,
    run,
    skip_for_processor,
    skip_without_cccl,
    toolkit,
    topics_of,
    without_cuda,
)

PROGRAMS = sorted(CASES.glob("*/*.cu"))
PORTABLE = [
    path for path in PROGRAMS if "\n// only: cpu" not in "\n".join(path.read_text(errors="replace").split("\n")[:5])
]
# With no GPU, building for one shows most where the source is foreign to clang.
USERS_PROGRAMS = [path for path in PORTABLE if path.parent.name in ("programs", "dialect", "source")]
PROJECTS = sorted(path for path in (CASES / "projects").iterdir() if path.name != "common")


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def runs(sources):
    """Each topic of a program, or else the whole of it. One worker takes all of a program's, and so builds it once."""
    for source in sources:
        name = name_of(source)
        yield from [
            pytest.param(source, topic, id=f"{name}/{topic}", marks=pytest.mark.xdist_group(source.stem))
            for topic in topics_of(source)
        ] or [pytest.param(source, None, id=name)]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    @functools.cache
    def build(target, source):
        app = tmp_path_factory.mktemp(source.stem) / "app"
        prefix, env = (without_cuda(), VERIFIED) if target == "cpu" else ([], None)
        command = [*prefix, toolkit(target) / "bin/nvcc", *case_flags(source), source, "-o", app]
        return app, run(*command, env=env, status=None)

    def build_and_run(target, source, topic):
        skip_for_processor(source)
        skip_without_cccl(target, source)
        app, result = build(target, source)
        assert result.returncode == 0, result.stderr
        if topic:
            assert_topic_passes(topic, app, cwd=app.parent)
        else:
            assert_passes(app, cwd=app.parent)

    return build_and_run


@pytest.mark.parametrize(("source", "topic"), runs(PROGRAMS))
def test_program_runs_on_cpu(source, topic, check):
    check("cpu", source, topic)


@needs_cuda
@pytest.mark.parametrize("source", USERS_PROGRAMS, ids=name_of)
def test_program_builds_for_nvidia(source, tmp_path):
    skip_for_processor(source)
    nvcc("nvidia", *case_flags(source), source, "-o", tmp_path / "app")
    assert b".nv_fatbin" in (tmp_path / "app").read_bytes() or b"__global__" not in source.read_bytes()


@needs_gpu
@pytest.mark.parametrize(("source", "topic"), runs(PORTABLE))
def test_program_runs_on_nvidia(source, topic, check):
    check("nvidia", source, topic)


def build_project(target, project, folder, then="", prefix=()):
    """Builds a copy of the project as its users would. `then` runs in the folder that holds `app`."""
    shutil.copytree(project.parent, folder, dirs_exist_ok=True)
    if (project / "CMakeLists.txt").exists():
        script = "cmake -S . -B out && cd out && make"
    elif (project / "meson.build").exists():
        need_program("meson")
        script = "meson setup out && cd out && ninja"
    else:
        script = "cuferry run make" if "/usr/local/cuda" in (project / "Makefile").read_text() else "make"
    return chosen(target, f"{script} || exit\n{then}", cwd=folder / project.name, prefix=prefix)


@pytest.mark.parametrize("project", PROJECTS, ids=lambda path: path.name)
def test_project_runs_on_cpu(project, tmp_path):
    skip_without_cccl("cpu", *project.glob("*.cu"))
    assert build_project("cpu", project, tmp_path, "./app", without_cuda()).stdout.endswith("PASSED\n")


@needs_cuda
@pytest.mark.parametrize("project", PROJECTS, ids=lambda path: path.name)
def test_project_builds_for_nvidia(project, tmp_path):
    build_project("nvidia", project, tmp_path, "test -x app")


@needs_gpu
@pytest.mark.parametrize("target", ["nvidia", "nvidia-nvcc"])
@pytest.mark.parametrize("project", PROJECTS, ids=lambda path: path.name)
def test_project_runs_on_nvidia(project, target, tmp_path):
    assert build_project(target, project, tmp_path, "./app").stdout.endswith("PASSED\n")
