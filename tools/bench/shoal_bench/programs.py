"""The programs of a study: users' scripts, Are We Fast Yet and Octane."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .results import UsageError

# The sizes for which each program can verify its result.
ARE_WE_FAST_YET = {
    "deltablue": 3000, "richards": 20, "json": 30, "cd": 100, "havlak": 150, "bounce": 600, "list": 600,
    "mandelbrot": 500, "nbody": 250000, "permute": 300, "queens": 400, "sieve": 1000, "storage": 300, "towers": 200,
}
# With the files that each needs beside its own.
OCTANE = {
    **{name: [name] for name in ("richards", "deltablue", "crypto", "raytrace", "earley-boyer", "regexp", "splay",
                                 "navier-stokes", "pdfjs", "code-load", "box2d")},
    "gbemu": ["gbemu-part1", "gbemu-part2"],
    "zlib": ["zlib", "zlib-data"],
    "typescript": ["typescript", "typescript-input", "typescript-compiler"],
}


@dataclass(frozen=True)
class Program:
    name: str
    source_hash: str
    # For driver.js.
    job: dict[str, Any]


def hash_of(*paths: Path) -> str:
    try:
        return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from None


def script(path: Path, name: str, entry: str = "") -> Program:
    return Program(f"{name}/{entry}" if entry else name, hash_of(path),
                   {"kind": "script", "path": str(path.resolve()), "entry": entry})


def are_we_fast_yet(checkout: Path) -> list[Program]:
    folder = checkout / "benchmarks" / "JavaScript"
    if not folder.is_dir():
        raise UsageError(f"{checkout} is not a checkout of github.com/smarr/are-we-fast-yet")
    return [Program(f"awfy/{name}", hash_of(path := folder / f"{name}.js"),
                    {"kind": "awfy", "path": str(path.resolve()), "size": size})
            for name, size in ARE_WE_FAST_YET.items()]


def octane(checkout: Path) -> list[Program]:
    if not (checkout / "base.js").is_file():
        raise UsageError(f"{checkout} is not a checkout of github.com/chromium/octane")
    files = {name: [checkout.resolve() / f"{part}.js" for part in ["base", *parts]] for name, parts in OCTANE.items()}
    return [Program(f"octane/{name}", hash_of(*paths), {"kind": "octane", "files": list(map(str, paths))})
            for name, paths in files.items()]
