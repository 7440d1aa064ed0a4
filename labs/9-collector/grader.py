import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grading import LABS, Broken, Check, run

MOST_SCAVENGES = 40
MOST_MEGABYTES = 16


def checks(answer: Path) -> Iterator[Check]:
    options = answer.read_text(encoding="utf-8-sig").split()
    for option in options:
        if not re.fullmatch(r"--max-(semi|old)-space-size=\d+|--no-[a-z-]+", option):
            raise Broken(f"{option} is not one of the collector's sizes or switches")
    with tempfile.NamedTemporaryFile() as file:
        run("shoal", "--predictable", f"--stats={file.name}", *options, LABS / "9-collector" / "server.js")
        gc = json.loads(Path(file.name).read_text())["gc"]
    megabytes = (gc["peak_bytes"]["young"] + gc["peak_bytes"]["old"]) / 2 ** 20
    for title, figure, most in (("scavenges", gc["scavenges"], MOST_SCAVENGES), ("major collections", gc["major"], 0),
                                ("MB in the young and old spaces", megabytes, MOST_MEGABYTES)):
        yield f"at most {most} {title}", "" if figure <= most else f"there are {figure:.0f}"
