"""The small tools that a toolkit has off NVIDIA: bin2c, nvidia-smi and __nvcc_device_query."""

import itertools
import re
import subprocess

import pytest
from harness import CUDA, chosen, needs_cuda, nvcc, run, toolkit, write

BIN = toolkit("cpu") / "bin"
BYTES = bytes(range(256)) + b"\r\n\0"
FACTS = r"""#include <cuda_runtime.h>
#include <nvml.h>
#include <stdio.h>
int main() {
  struct cudaDeviceProp p;
  nvmlDevice_t device;
  nvmlMemory_t memory;
  unsigned count, clock;
  if (cudaGetDeviceProperties(&p, 0) || nvmlInit() || nvmlDeviceGetCount(&count) ||
      nvmlDeviceGetHandleByIndex(0, &device) || nvmlDeviceGetMemoryInfo(device, &memory) ||
      nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_SM, &clock)) return 1;
  printf("%u, %s, %d.%d, %llu, %u, GPU", count, p.name, p.major, p.minor, memory.total >> 20, clock);
  for (int i = 0; i < 16; ++i)
    printf(i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x", p.uuid.bytes[i] & 255);
  puts("");
}
"""


def smi(*arguments, target="cpu", **options):
    return run(toolkit(target) / "bin/nvidia-smi", *arguments, timeout=60, **options)


def test_bin2c_keeps_every_byte(tmp_path):
    main = (
        "#include <stdint.h>\n#include <stdio.h>\n#include <a.h>\nint main() { fwrite(a, sizeof *a, aLength, stdout); }"
    )
    header = run(BIN / "bin2c", "-c", "-l", "-n", "a", "-t", "int", "--padd=7,0x10", "/dev/stdin", stdin="abc").stdout
    write(tmp_path, {"a.h": header, "main.c": main})
    assert run("sh", "-c", "gcc -I. main.c && ./a.out", cwd=tmp_path).stdout == "abc\x07\x10\0\0\0"


@needs_cuda
def test_bin2c_prints_what_nvidias_does(tmp_path):
    write(tmp_path, {"数据 a": BYTES, "empty": "", "more": "-n z\r\n-c\n"})
    forms = ["", "-c -st -l -n x_y", "-p 0,010,0x20,300 -p=1", "-a 16", "-s .a", "--section=.a --alignment 8 -c"]
    forms += ["-stdint -st -l", "-nvint -stdint -c -l", "-nvint -a 8", "-optf more"]
    for form, kind, file in itertools.product(forms, ["char", "short", "int", "longlong"], ["数据 a", "empty"]):
        ours, theirs = (run(b / "bin2c", *form.split(), "-t", kind, file, cwd=tmp_path) for b in (BIN, CUDA / "bin"))
        assert ours.stdout == theirs.stdout, ours.args


def test_bin2c_refuses_bad_input(tmp_path):
    write(tmp_path, {"a": "a", "loop": "-optf loop"})
    for words in [
        "",
        "absent",
        ".",
        "a a",
        "-t long a",
        "-p x a",
        "-p -1 a",
        "-a 0 a",
        "a -n",
        "--no a",
        "-optf loop a",
    ]:
        result = run(BIN / "bin2c", *words.split(), cwd=tmp_path, status=1)
        assert result.stdout == "" and result.stderr.startswith("bin2c fatal   : "), words


def test_nvidia_smi_agrees_with_the_runtime_and_nvml(tmp_path):
    write(tmp_path, {"facts.c": FACTS})
    nvcc("cpu", "facts.c", "-lnvidia-ml", cwd=tmp_path)
    facts = run(tmp_path / "a.out").stdout
    query = "--query-gpu=count,gpu_name,compute_cap,memory.total,clocks.max.sm,uuid"
    assert smi(query, "--format=csv,noheader,nounits").stdout == facts
    _, name, capability, memory, _, uuid = facts.strip().split(", ")
    for choice in ([], ["-i", "0"], [f"--id={uuid}"]):
        assert smi("-L", *choice).stdout == f"GPU 0: {name} (UUID: {uuid})\n"
    assert run(BIN / "__nvcc_device_query").stdout == capability.replace(".", "")
    assert name in smi().stdout and f"MiB / {memory}MiB" in smi().stdout
    assert "CUDA Version: 12.8" in smi().stdout.splitlines()[2]
    assert "CUDA Version        : 12.8\n" in smi("--version").stdout
    assert smi("--query-gpu", "index, memory.total,driver_version,power.draw", "--format=csv").stdout == (
        f"index, memory.total [MiB], driver_version, power.draw [W]\n0, {memory} MiB, 570.0, [N/A]\n"
    )
    every = re.findall(r'"(.+?)"', smi("--help-query-gpu").stdout)
    header, row = (line.split(", ") for line in smi("--query-gpu=" + ",".join(every)).stdout.splitlines())
    values = dict(zip(header, row, strict=True))
    assert 0 < int(values["memory.free [MiB]"].split()[0]) <= int(memory)


def test_nvidia_smi_refuses_as_nvidias_does():
    refusal = smi("--query-gpu=name,colour", "--format=csv", status=2).stdout
    assert refusal == 'Field "colour" is not a valid field to query.\n\n'
    for words in ["-r", "-i", "-l 0", "-l x", "-q -d NOISE", "--format=csv", "--query-gpu=name --format=json", "-L -q"]:
        assert smi(*words.split(), status=2).stdout
    assert smi("-L", "-i", "99", status=6).stderr == "No devices were found\n"


def test_nvidia_smi_loops_until_it_is_stopped():
    command = [BIN / "nvidia-smi", "-lms", "10", "-q", "-d", "TEMPERATURE"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        lines = list(itertools.islice(process.stdout, 40))
        process.terminate()
    assert lines.count("        GPU Current Temp                  : N/A\n") >= 2
    assert not any("Memory Usage" in line for line in lines)


@pytest.mark.skipif(not toolkit("amd").exists(), reason="target amd was not built")
def test_with_no_gpu_only_the_capability_is_known():
    none = {"HIP_VISIBLE_DEVICES": "-1"}
    assert smi("--query-gpu=compute_cap", "--format=csv,noheader", target="amd", env=none).stdout == "6.2\n"
    assert smi("-L", target="amd", env=none, status=6).stdout == ""


@needs_cuda
def test_our_nvidia_smi_is_not_taken_for_nvidias():
    assert not (toolkit("nvidia") / "bin/nvidia-smi").exists()
    assert "cuferry CPU" not in chosen("cpu", "cuferry targets --json").stdout
