"""Checks that each folder includes only the folders below it."""

import functools
import re
from pathlib import Path

from project import ROOT

# A folder may include those it is listed with, and whatever they may include.
MAY_INCLUDE: dict[str, list[str]] = {
    "base": [],
    "gc": ["base"],
    "frontend": ["base"],
    "bytecode": ["frontend"],
    "regexp": ["base"],
    "ir": ["base"],
    "runtime": ["gc", "bytecode"],
    "interpreter": ["runtime"],
    "builtins": ["runtime", "regexp"],
    "jit": ["ir", "interpreter"],
    "engine": ["builtins", "jit"],
    "tools": ["engine"],
}

# One of LLVM's headers takes seconds to compile, and loading the library slows every start.
LLVM_FOLDER = "jit/llvm"


def reachable(folder: str) -> set[str]:
    return {folder} | {name for lower in MAY_INCLUDE[folder] for name in reachable(lower)}


@functools.cache
def includes(path: Path) -> list[str]:
    """The project's files that a file includes directly, relative to the root like `path` itself."""
    return re.findall(r'^\s*#\s*include "([^"]+)"', (ROOT / path).read_text(), re.MULTILINE)


def violations(path: Path) -> list[str]:
    folder = path.parts[0]
    if folder not in MAY_INCLUDE:
        return []
    found = [f"{path}: {folder}/ may not include {name}" for name in includes(path)
             if name.split("/")[0] in MAY_INCLUDE.keys() - reachable(folder)]
    if not path.is_relative_to(LLVM_FOLDER) and re.search(r'#\s*include [<"]llvm', (ROOT / path).read_text()):
        found.append(f"{path}: only {LLVM_FOLDER}/ may include LLVM")
    return found
