"""The runtime as libraries: linking, several copies in a process, stored modules, and output."""

import re
import struct

import pytest
from harness import ROOT, assert_passes, needs_x86, nvcc, run, toolkit, write

DATA = ROOT / "test/data/runtime"
LIBRARIES = toolkit("cpu") / "lib64"


def build_c(source, program, *libraries):
    places = [f"-I{toolkit('cpu')}/include", f"-L{LIBRARIES}", f"-Wl,-rpath,{LIBRARIES}"]
    run("gcc", "-std=c89", "-Wall", "-Werror", *places, source, *libraries, "-o", program)
    return program


def build(name, folder, *flags):
    nvcc("cpu", *flags, DATA / name, "-o", folder / "app")
    return folder / "app"


def test_copies_of_the_runtime_share_one_state(tmp_path):
    for name in ("first", "second"):
        flags = ["-shared", "-Xcompiler", "-fPIC", "-Xlinker", "-Bsymbolic", f"-DNAME={name}"]
        nvcc("cpu", *flags, DATA / "library.cu", "-o", tmp_path / f"{name}.so")
    for runtime in ("-lcudart_static", "-lcudart"):
        program = build_c(DATA / "copies.c", tmp_path / "app", runtime, "-lcuda", "-lrt", "-lpthread", "-ldl")
        assert_passes(program, cwd=tmp_path)


@pytest.mark.parametrize(
    ("library", "names"),
    [("libcudart_static.a", r"(__)?cuda[A-Z]"), ("libcudart.so", r"(__)?cuda[A-Z]"), ("libcuda.so", r"cu[A-Z]")],
)
def test_library_exports_only_its_api(library, names):
    table = "--extern-only" if library.endswith(".a") else "--dynamic"
    symbols = re.findall(r"^\w+ [^A] (\S+)$", run("nm", table, "--defined-only", LIBRARIES / library).stdout, re.M)
    assert len(symbols) > 100
    assert [symbol for symbol in symbols if not re.match(names, symbol)] == []


def test_another_runtime_in_the_process_does_not_capture_calls(tmp_path):
    # NVIDIA's library gives its symbols a version like this.
    other = {"other.c": "int cudaFree(void* p) { return 35; }", "other.map": "libcudart.so.12 { global: *; };"}
    write(tmp_path, {**other, "a.c": "#include <cuda_runtime_api.h>\nint main(void) { return cudaFree(0); }"})
    run("gcc", "-shared", "other.c", "-Wl,--version-script=other.map", "-o", "other.so", cwd=tmp_path)
    run(build_c(tmp_path / "a.c", tmp_path / "app", "-lcudart"), env={"LD_PRELOAD": str(tmp_path / "other.so")})


def test_runtime_works_before_and_after_main(tmp_path):
    program = build("lifetime.cu", tmp_path)
    assert_passes(program)
    assert run(program, env={"CUDA_VISIBLE_DEVICES": "-1"}, status=None).returncode != 0


def test_a_setting_gives_several_devices(tmp_path):
    program, three = build("devices.cu", tmp_path, "-rdc=true"), {"CUFERRY_CPU_DEVICES": "3"}
    assert run(program, env=three).stdout == "PASSED\n"
    query = [toolkit("cpu") / "bin/nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    uuids = run(*query, env=three).stdout.split()
    assert len(set(uuids)) == 3
    for visible, shown in {
        "2,0": "20",
        "1,7,0": "1",
        f"{uuids[2][:12]},{uuids[1]}": "21",
        "3": "cudaErrorNoDevice",
        "1,1": "cudaErrorInvalidDevice",
    }.items():
        assert run(program, "list", env={**three, "CUDA_VISIBLE_DEVICES": visible}).stdout == shown
    assert run(program, "list", env={"CUDA_VISIBLE_DEVICES": "2,3"}).stdout == "0"
    refused = run(program, "list", env={"CUFERRY_CPU_DEVICES": "two"})
    assert refused.stdout == "cudaErrorInitializationError" and refused.stderr.count("CUFERRY_CPU_DEVICES") == 1


def test_the_driver_binds_a_modules_references(tmp_path):
    nvcc("cpu", "-cubin", "-DMODULE", DATA / "references.cu", "-o", tmp_path / "module")
    assert run(build("references.cu", tmp_path, "-lcuda"), tmp_path / "module").stdout == "PASSED\n"


def test_printf_has_cudas_formats_and_flush_points(tmp_path):
    assert run(build("printing.cu", tmp_path)).stdout == (DATA / "printing.txt").read_text()


def test_address_sanitizer_sees_the_end_of_a_block(tmp_path):
    program = build("overrun.cu", tmp_path, "-G", "-Xcompiler", "-fsanitize=address")
    report = run(program, status=None).stderr
    assert "heap-buffer-overflow" in report and "124-byte region" in report


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    for form in ("ptx", "cubin", "fatbin"):
        nvcc("cpu", f"-{form}", DATA / "module.cu", "-o", folder / form)
    build_c(DATA / "load_module.c", folder / "load", "-lcuda")
    return folder


def load(modules, contents):
    (modules / "a module").write_bytes(contents)
    return run(modules / "load", modules / "a module")


def test_every_form_of_module_loads(modules):
    forms = [(modules / form).read_bytes() for form in ("ptx", "cubin", "fatbin")]
    for contents in [*forms, b"\xef\xbb\xbf" + forms[0].replace(b"\n", b"\r\n")]:
        assert load(modules, contents).stdout == "42\n" * 3


@needs_x86
def test_a_module_in_the_released_format_loads(modules):
    flags = ["-shared", "-fPIC", "-nostdlib", "-Wall", "-Werror"]
    run("gcc", *flags, DATA / "released_module.c", "-o", modules / "released")
    assert load(modules, (modules / "released").read_bytes()).stdout == "42\n" * 3


def with_version(path, version):
    address = int(re.search(r"(\w+) \w __cuferry_module", run("nm", "-D", path).stdout)[1], 16)
    segments = re.findall(r"LOAD +(\w+) (\w+)", run("readelf", "-lW", path).stdout)
    offset, start = [(int(o, 16), int(a, 16)) for o, a in segments if int(a, 16) <= address][-1]
    image = bytearray(path.read_bytes())
    struct.pack_into("<I", image, offset + address - start, version)
    return bytes(image)


def test_unusable_modules_are_refused_by_name(modules):
    text, image = (modules / "ptx").read_bytes(), (modules / "cubin").read_bytes()
    for contents, error, reason in [
        (b".version 8.0\n.target sm_75\n.address_size 32", "INVALID_PTX", "line 3; error"),
        (image[:18] + struct.pack("<H", 190) + image[20:], "NO_BINARY_FOR_GPU", "cubin for an NVIDIA GPU"),
        (b"\x50\xed\x55\xba\x01\x00\x10\x00", "NO_BINARY_FOR_GPU", "fat binary for NVIDIA GPUs"),
        (text.replace(b"module 2", b"module 3"), "UNSUPPORTED_PTX_VERSION", "format version 3"),
        (with_version(modules / "cubin", 999), "UNSUPPORTED_PTX_VERSION", "format version 999"),
        (with_version(modules / "cubin", 2), "UNSUPPORTED_PTX_VERSION", "format version 2"),
        (text[: len(text) // 2], "INVALID_IMAGE", "damaged"),
        (text[:-100] + b"?" + text[-99:], "INVALID_IMAGE", "damaged"),
        (image[: len(image) // 2], "INVALID_IMAGE", "damaged"),
        (image[:20], "INVALID_IMAGE", "damaged"),
        (b"", "INVALID_IMAGE", "not a module"),
    ]:
        result = load(modules, contents)
        assert result.stdout == f"CUDA_ERROR_{error}\n" * 2, reason
        assert re.search("a module (is|has|could)", result.stderr)
        assert reason in result.stderr
