"""Reads the kernels in an offload bundle for AMD's GPUs: their metadata and their instructions."""

import re
import struct
import subprocess
import tempfile
from dataclasses import dataclass

MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"


@dataclass
class Kernel:
    numbers: dict[str, int]  # the metadata, such as vgpr_count
    arguments: list[tuple[int, int]]  # the offset and size of each that the source declares
    instructions: list[str]

    def count(self, pattern: str) -> int:
        return sum(bool(re.match(pattern, instruction)) for instruction in self.instructions)


def entries(data: bytes) -> dict[str, bytes]:
    """The entries of the first bundle in `data`, less its IR, by what follows the last dash of their names."""
    bundle = data[data.index(MAGIC) :]
    (count,) = struct.unpack_from("<Q", bundle, len(MAGIC))
    found, at = {}, len(MAGIC) + 8
    for _ in range(count):
        offset, size, length = struct.unpack_from("<3Q", bundle, at)
        at += 24 + length
        found[bundle[at - length : at].decode().rpartition("-")[2]] = bundle[offset : offset + size]
    found.pop("ir", None)
    return found


def dump(code_object: bytes, *command: str) -> str:
    with tempfile.NamedTemporaryFile() as file:
        file.write(code_object)
        file.flush()
        return subprocess.run([*command, file.name], check=True, capture_output=True, text=True).stdout


def kernels(code_object: bytes) -> dict[str, Kernel]:
    listing = dump(code_object, "llvm-objdump-22", "-d")
    bodies = dict(re.findall(r"^\w+ <(.+)>:\n((?:\t.*\n)*)", listing, re.MULTILINE))
    found = {}
    for block in re.split(r"\n  - ", dump(code_object, "llvm-readelf-22", "--notes"))[1:]:
        if not (symbol := re.search(r"\.symbol: +(\S+)\.kd", block)):
            continue
        numbers = {key: int(value) for key, value in re.findall(r"^(?: {4})?\.(\w+): +(\d+)$", block, re.MULTILINE)}
        places = re.findall(r"\.offset: +(\d+)\s+\.size: +(\d+)\s+\.value_kind: +(?!hidden)\w", block)
        lines = [line.partition("//")[0].strip() for line in bodies[symbol[1]].splitlines()]
        while lines[-1].startswith(("s_nop", "s_code_end", "...")):  # padding
            lines.pop()
        found[symbol[1]] = Kernel(numbers, [(int(offset), int(size)) for offset, size in places], lines)
    return found
