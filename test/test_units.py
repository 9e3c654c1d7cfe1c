"""Runs the Catch2 programs."""

import pytest
from harness import BUILD, run

PROGRAMS = sorted((BUILD / "unit-tests").glob("*"))


def test_unit_tests_were_built():
    assert PROGRAMS, "configure with -DCUFERRY_TESTS=ON"


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name)
def test_unit(program):
    assert "All tests passed" in run(program).stdout
