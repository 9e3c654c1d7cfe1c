"""NVRTC and nvJitLink, opened by name as Python's CUDA packages open them."""

import ctypes
from dataclasses import dataclass


def strings(words):
    return (ctypes.c_char_p * len(words))(*(word.encode() for word in words))


def fetch(library, getter, handle):
    """What GETTER copies, once GETTERSize has said how much that is."""
    size = ctypes.c_size_t()
    if getattr(library, getter + "Size")(handle, ctypes.byref(size)):
        return b""
    place = ctypes.create_string_buffer(size.value)
    assert size.value == 0 or getattr(library, getter)(handle, place) == 0
    return place.raw


@dataclass
class Program:
    status: str
    log: str
    ptx: bytes
    cubin: bytes
    ltoir: bytes
    names: list


class Nvrtc:
    def __init__(self, path):
        self.library = ctypes.CDLL(str(path))
        self.library.nvrtcGetErrorString.restype = ctypes.c_char_p

    def attempt(self, source, *options, headers=None, expressions=(), name="a.cu"):
        library, handle, headers = self.library, ctypes.c_void_p(), headers or {}
        files = len(headers), strings(headers.values()), strings(headers)
        assert library.nvrtcCreateProgram(ctypes.byref(handle), source.encode(), name.encode(), *files) == 0
        for expression in expressions:
            assert library.nvrtcAddNameExpression(handle, expression.encode()) == 0
        status = library.nvrtcGetErrorString(library.nvrtcCompileProgram(handle, len(options), strings(options)))
        names = []
        for expression in expressions:
            lowered = ctypes.c_char_p()
            library.nvrtcGetLoweredName(handle, expression.encode(), ctypes.byref(lowered))
            names.append((lowered.value or b"").decode())
        log, *code = (fetch(library, "nvrtcGet" + part, handle) for part in ("ProgramLog", "PTX", "CUBIN", "LTOIR"))
        assert library.nvrtcDestroyProgram(ctypes.byref(handle)) == 0
        return Program(status.decode().removeprefix("NVRTC_").removeprefix("ERROR_"), log[:-1].decode(), *code, names)

    def compile(self, source, *options, **more):
        program = self.attempt(source, *options, **more)
        assert program.status == "SUCCESS", program.log
        return program


def jit_link(path, options, *inputs):
    """The first status that is not 0, the log of errors, the cubin and the PTX. An input is its kind and its bytes."""
    library, handle = ctypes.CDLL(str(path)), ctypes.c_void_p()
    status = library.nvJitLinkCreate(ctypes.byref(handle), len(options), strings(options))
    for kind, data in inputs:
        status = status or library.nvJitLinkAddData(handle, kind, data, ctypes.c_size_t(len(data)), b"the input")
    status = status or library.nvJitLinkComplete(handle)
    results = [fetch(library, "nvJitLinkGet" + part, handle) for part in ("ErrorLog", "LinkedCubin", "LinkedPtx")]
    assert library.nvJitLinkDestroy(ctypes.byref(handle)) == 0
    return status, results[0].decode(), *results[1:]
