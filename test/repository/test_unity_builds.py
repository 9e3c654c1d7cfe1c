"""The files of a target are compiled as one, so what is private to a file must have a name of its own.

The compiler says nothing where two such functions overload each other, and a call may then reach the wrong one.
"""

import re
from collections import defaultdict
from pathlib import Path

from harness import BUILD, ROOT

# The formatter starts these, and nothing that is nested, in the first column.
TYPE = re.compile(r"(?:class|struct|union|enum(?: class)?|using|concept) (?:\[\[\w+\]\] )?(\w+)(?: [{:=]| final|;)")
FUNCTION_OR_VARIABLE = re.compile(
    r"(?!using |namespace |template |static_assert)[a-zA-Z\[][^=(]*?[ *&](\w+)(?:\(| =|\{|\[|;)"
)


def private_names(source):
    """What the file declares in anonymous namespaces, with the namespaces around those."""
    scopes = []
    for line in source.read_text().splitlines():
        if opened := re.fullmatch(r"namespace ?([\w:]*) \{", line):
            scopes.append(opened[1])
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif "" in scopes and (declared := TYPE.match(line) or FUNCTION_OR_VARIABLE.match(line)):
            yield "::".join([*filter(None, scopes), declared[1]])


def test_no_two_files_of_a_target_have_the_same_private_name():
    batches = re.findall(r'"file": "(.*/unity_\w+_cxx\.cxx)"', (BUILD / "compile_commands.json").read_text())
    assert batches
    owners = defaultdict(set)
    for batch in map(Path, batches):
        for source in map(Path, re.findall(r'#include "(.*)"', batch.read_text())):
            for name in private_names(source):
                owners[batch.parent, name].add(str(source.relative_to(ROOT)))
    shared = [f"{name}: {', '.join(sorted(files))}" for (_, name), files in owners.items() if len(files) > 1]
    assert not shared, "\n".join(shared)
