from collections.abc import Iterator
from pathlib import Path

from grading import Check, Pass

# With these no guard fails in the first iteration, so none may fail before it.
INPUTS = [["{7}", "2"], ["{7}", "5"]]
LOOP = """
  value = Parameter[0] : value
  length = Parameter[1] : raw int32 0 to 100
  before = FrameState["case" at 0]
  LoopEntry before
  Goto -> b1
b1: Loop b0, b2
  i = Phi 0, next : raw int32
  inside = FrameState["case" at 8] r4=i
  {}
  next = Add i, 1
  more = Less next, 3
  Branch more -> b2, b3
b2:
  Goto -> b1
b3:
  Return #0
"""
OBJECT = "object = GuardType[object] value, inside else type"
POINT = OBJECT + "; point = GuardShape[7] object, inside else shape"
# Each with the loop's body, and the guards that must be left in it.
CASES: dict[str, tuple[str, list[str]]] = {
    "an invariant type": (OBJECT, []),
    "invariant bounds": ("first = GuardBounds 1, length, inside else bounds", []),
    "bounds on the counter": ("index = GuardBounds i, length, inside else bounds", ["GuardBounds"]),
    "a shape, and a store to a field": (POINT + '; Store[".x" +16 int32] point, i', []),
    "a shape that the loop changes": (POINT + "; Store[shape] point, 8", ["GuardShape"]),
    "a shape, and a call": (POINT + '; result = Call &"f", point : any', ["GuardShape"]),
    "a guard that has failed before": (OBJECT + " stays", ["GuardType"]),
}


def checks(answer: Path) -> Iterator[Check]:
    hoist = Pass(answer, "hoist-guards")
    for title, (nodes, staying) in CASES.items():
        body = LOOP.format(nodes.replace("; ", "\n  "))
        _, fault = hoist.check(title, body, INPUTS)
        after = "" if fault else hoist.apply(hoist.graph_of(body))
        for guard in ("GuardType", "GuardBounds", "GuardShape"):
            if not fault and (guard in after.partition(": Loop")[2]) != (guard in staying):
                fault = f"the {guard} {'must stay in' if guard in staying else 'could leave'} the loop:\n{after}"
        yield title, fault
