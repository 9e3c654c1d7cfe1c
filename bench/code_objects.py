"""Reads the kernels in an offload bundle for AMD's GPUs: their metadata and their instructions."""

import itertools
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
    addresses: list[int]

    def count(self, pattern: str) -> int:
        return sum(bool(re.match(pattern, instruction)) for instruction in self.instructions)

    def loop(self, pattern: str, rare: str = "$^") -> list[str]:
        """The loop around the first instruction that matches, less its blocks with one that matches `rare`."""
        targets = {
            index: self.addresses.index(self.addresses[index] + 4 + 4 * ((int(branch[1]) ^ 0x8000) - 0x8000))
            for index, instruction in enumerate(self.instructions)
            if (branch := re.fullmatch(r"s_c?branch\w* (\d+)", instruction))
        }
        starts = sorted({0, len(self.instructions), *targets.values(), *(index + 1 for index in targets)})
        blocks = {start: self.instructions[start:end] for start, end in itertools.pairwise(starts)}

        def reached_from(start: int) -> set[int]:
            reached: set[int] = set()
            waiting = [start]
            for block in waiting:
                end = block + len(blocks[block])
                following = [] if blocks[block][-1].startswith(("s_branch", "s_endpgm")) else [end]
                found = {*following, targets.get(end - 1, -1)} & blocks.keys() - reached
                reached |= found
                waiting += found
            return reached

        def matches(block: int, wanted: str) -> bool:
            return any(re.match(wanted, instruction) for instruction in blocks[block])

        first = next(block for block in blocks if matches(block, pattern))
        around = [block for block in sorted(reached_from(first)) if first in reached_from(block)]
        return [instruction for block in around if not matches(block, rare) for instruction in blocks[block]]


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
        addresses = [int(address, 16) for address in re.findall(r"// (\w+):", bodies[symbol[1]])]
        found[symbol[1]] = Kernel(numbers, [(int(offset), int(size)) for offset, size in places], lines, addresses)
    return found
