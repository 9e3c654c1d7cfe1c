"""conda-forge's unmodified PyCUDA, which calls nvcc and loads what it writes through the driver API."""

from harness import ROOT, chosen


def test_pycuda_runs_kernels(client_python, tmp_path):
    # The package's run path would find the NVIDIA library that conda installs with it.
    script = 'LD_PRELOAD="$CUDA_HOME/lib64/libcurand.so.10" "$@"'
    program = ROOT / "test/data/pycuda/kernels.py"
    result = chosen("cpu", script, client_python, program, env={"PYCUDA_CACHE_DIR": str(tmp_path)})
    assert result.stdout == "PASSED\n"
