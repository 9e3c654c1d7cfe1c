"""Keeps the tests apart from the user's own toolkits and choices, and finds the clients that they run."""

import os

import pytest
from harness import dependency


@pytest.fixture(autouse=True, scope="session")
def neutral_environment(tmp_path_factory):
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    # Meson puts ccache before the compiler by itself.
    os.environ["CCACHE_DISABLE"] = "1"
    for name in list(os.environ):
        if name.startswith(("CUFERRY_", "NVCC_")) or name in ("CUDACXX", "CMAKE_TOOLCHAIN_FILE", "MAKEFLAGS", "TOPIC"):
            del os.environ[name]


@pytest.fixture(scope="session")
def client_python():
    """A Python with conda-forge's unmodified numba-cuda and PyCUDA."""
    return dependency("python") / "bin/python"
