"""What a study compares: Shoal with various options, and other engines."""

import functools
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from .programs import hash_of
from .results import Configuration, UsageError

TIERS = ["interpreter", "baseline", "quick", "llvm"]


def ask(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
                          timeout=60)


@functools.cache
def build_of(executable: str) -> str:
    answer = ask([executable, "--version"])
    version = answer.stdout.strip().partition("\n")[0] if answer.returncode == 0 else ""
    return f"{version} ({hash_of(Path(executable))})".strip()


def top_tier(options: list[str]) -> str:
    text = " ".join(options)
    allowed = TIERS[:1] if "--jitless" in options else TIERS
    for listed in re.findall(r"--tiers[= ](\S+)", text)[-1:]:
        allowed = [tier for tier in allowed if tier in listed.split(",")]
    for cap in re.findall(r"--max-tier[= ](\S+)", text)[-1:]:
        allowed = [tier for tier in allowed if TIERS.index(tier) <= TIERS.index(cap)]
    return (allowed or TIERS[:1])[-1]


def make(name: str, command: list[str], without: str = "") -> Configuration:
    executable = shutil.which(command[0]) if command else None
    if not executable:
        raise UsageError(f"{name}: there is no command '{command[0] if command else ''}'")
    build = build_of(executable)
    if not build.startswith("shoal "):
        return Configuration(name, command, build)
    if (trial := ask([*command, "-e", ""])).returncode != 0:
        raise UsageError(f"{name}: {trial.stderr.strip()}")
    return Configuration(name, command, build, top_tier(command[1:]), without)


def words_of(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"{text}: {error}") from None


def named(text: str) -> tuple[str, list[str]]:
    """Reads [NAME=]WORD..., which is its own name if it has none."""
    match = re.fullmatch(r"(\w[\w.+-]*)=(.*)", text, re.DOTALL)
    return (match[1], words_of(match[2])) if match else (text, words_of(text))


def optional_passes(shoal: list[str]) -> list[str]:
    names = [line.split()[0] for line in ask([*shoal, "--list-passes"]).stdout.splitlines()]
    return [name for name in names if ask([*shoal, f"--disable-pass={name}", "-e", ""]).returncode == 0]


def choose(shoal: list[str], tiers: list[str], variants: list[str], peers: list[str],
           ablates: bool) -> list[Configuration]:
    if not (tiers or variants or peers or ablates):
        tiers = TIERS
    chosen = [make(tier, [*shoal, f"--max-tier={tier}"]) for tier in tiers] or [make("shoal", shoal)]
    chosen += [make(name, shoal + options) for name, options in map(named, variants)]
    if ablates:
        chosen += [make(f"without {name}", [*chosen[0].command, f"--disable-pass={name}"], name)
                   for name in optional_passes(shoal)]
    chosen += [make(*named(peer)) for peer in peers]
    names: set[str] = set()
    for each in chosen:
        while each.name in names:
            each.name += "'"
        names.add(each.name)
    return chosen
