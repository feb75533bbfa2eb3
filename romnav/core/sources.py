"""Which of romnav's files a module's behaviour depends on."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


@cache
def _imported_files(file: Path) -> frozenset[Path]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    files = (PACKAGE.parent / f"{name.replace('.', '/')}.py" for name in names if name.startswith("romnav."))
    return frozenset(file for file in files if file.exists())


def source_files(file: Path) -> set[Path]:
    """`file` and every romnav module that it imports, directly or not."""
    found, pending = set(), {file}
    while pending:
        found |= pending
        pending = {imported for source in pending for imported in _imported_files(source)} - found
    return found


@cache
def source_digest(file: Path) -> str:
    """A hash that changes with any of `source_files(file)`."""
    code = b"".join(source.read_bytes() for source in sorted(source_files(file)))
    return hashlib.sha256(code).hexdigest()[:16]
