"""Runs the formatter, the linters and the layering check on the whole checkout or on some files."""

import functools
import hashlib
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import layering
import npm_packages
import project
from project import BUILD, ROOT

CLANG_TIDY = "clang-tidy-22"
# Holds an empty file for each translation unit that passed, named by a hash of all that decides the result.
PASSED = project.CACHE / "clang-tidy"
PAGE = Path("tools/explorer/page")
PAGE_TESTS = Path("unittests/explorer")


def project_files() -> list[Path]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
                                      cwd=ROOT, text=True)
    return [Path(name) for name in listing.split("\0") if (ROOT / name).is_file()]


def is_script_for(interpreter: bytes, path: Path) -> bool:
    with (ROOT / path).open("rb") as file:
        return re.match(rb"#!.*\b" + interpreter + rb"\b", file.readline()) is not None


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *map(str, files)], cwd=ROOT).returncode == 0


def included_files(source: Path) -> set[Path]:
    """The source and all the project's files that it includes."""
    found = {source}
    pending = [source]
    while pending:
        for path in map(Path, layering.includes(pending.pop())):
            if path not in found and (ROOT / path).exists():
                found.add(path)
                pending.append(path)
    return found


@functools.cache
def tidy_identity() -> bytes:
    version = subprocess.check_output([CLANG_TIDY, "--version"])
    return version.split(b"Host CPU")[0] + (ROOT / ".clang-tidy").read_bytes()


def tidy(source: Path, compile_command: str) -> bool:
    key = hashlib.sha256(tidy_identity() + compile_command.replace(str(ROOT), "").encode())
    for path in sorted(included_files(source)):
        key.update(f"\0{path}\0".encode() + (ROOT / path).read_bytes())
    record = PASSED / key.hexdigest()
    if record.exists():
        return True
    result = subprocess.run([CLANG_TIDY, "--quiet", "-p", str(BUILD), str(source)], cwd=ROOT, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        print(result.stdout, end="", flush=True)
        return False
    record.touch()
    return True


def tidy_all(files: list[Path]) -> bool:
    """Checks the sources among the files. Each header is checked through a source that includes it."""
    if not files:
        return True
    project.configure()
    PASSED.mkdir(parents=True, exist_ok=True)
    commands = {(BUILD / entry["file"]).resolve().relative_to(ROOT): entry["command"]
                for entry in json.loads((BUILD / "compile_commands.json").read_text())
                if not (BUILD / entry["file"]).resolve().is_relative_to(BUILD)}
    sources = [path for path in files if path in commands]
    covered = set().union(*map(included_files, sources))
    is_complete = True
    for path in files:
        if path in covered:
            continue
        if source := next((source for source in commands if path in included_files(source)), None):
            sources.append(source)
            covered |= included_files(source)
        else:
            print(f"{path}: is not part of the build, so it cannot be checked")
            is_complete = False
    with ThreadPoolExecutor(project.JOBS) as pool:
        return all(list(pool.map(lambda source: tidy(source, commands[source]), sources))) and is_complete


def is_web_source(path: Path) -> bool:
    """Other JavaScript is input for the engine."""
    is_script_of_tool = path.is_relative_to("tools") and path.suffix in (".js", ".ts")
    return is_script_of_tool or path.is_relative_to(PAGE) or path.match(f"{PAGE_TESTS}/*.cjs")


def lint_scripts(files: list[Path]) -> bool:
    """The type checker, ESLint and Prettier, on the explorer's page, its tests and the commands' own scripts."""
    if not any(map(is_web_source, files)):
        return True
    if not npm_packages.install(ROOT / PAGE, ROOT / PAGE, []):
        return False
    tools = PAGE / "node_modules" / ".bin"
    sources = list(filter(is_web_source, project_files()))
    scripts = [path for path in sources
               if path.suffix in (".ts", ".tsx", ".js", ".mjs", ".cjs") and ".d" not in path.suffixes]
    return all([
        *(passes([f"{tools}/tsc", "--project"], [folder]) for folder in (PAGE, Path("tools"))),
        passes([f"{tools}/eslint", "--max-warnings=0", f"--config={PAGE}/eslint.config.mjs"], scripts),
        passes([f"{tools}/prettier", "--check", "--log-level=warn", f"--config={PAGE}/package.json"], sources),
    ])


def check_types(files: list[Path]) -> bool:
    """Tests need only the linter. The graders share a name, so each is checked alone."""
    graders = [path for path in files if path.name == "grader.py"]
    rest = [path for path in files if path not in graders and not path.is_relative_to("unittests")]
    command = ["mypy", "--strict", "--no-error-summary", f"--cache-dir={BUILD / 'mypy'}"]
    return all([passes(command, group) for group in [rest, *([path, Path("labs/grading.py")] for path in graders)]])


def select(arguments: list[str]) -> list[Path]:
    files = project_files()
    selected = []
    for argument in arguments:
        matches = [path for path in files if (ROOT / path).is_relative_to(Path(argument).resolve())]
        if not matches:
            sys.exit(f"dev: {argument} is not a file or folder of the project")
        selected += matches
    return selected or files


def main(arguments: list[str]) -> int:
    files = select(arguments)
    cpp = [path for path in files if path.suffix in (".cpp", ".h")]
    python = [path for path in files if path.suffix == ".py" or is_script_for(b"python3", path)]
    faults = [fault for path in cpp for fault in layering.violations(path)]
    for fault in faults:
        print(fault)
    results = {
        "layering": not faults,
        "clang-format": passes(["clang-format-22", "--dry-run", "--Werror"], cpp),
        "flake8": passes(["flake8"], python),
        "mypy": check_types(python),
        "shellcheck": passes(["shellcheck"], [path for path in files if is_script_for(b"(ba)?sh", path)]),
        "scripts": lint_scripts(files),
        "clang-tidy": tidy_all(cpp),
    }
    failed = [name for name, ok in results.items() if not ok]
    print(f"lint failed: {', '.join(failed)}" if failed else f"lint passed on {len(files)} files")
    return 1 if failed else 0
