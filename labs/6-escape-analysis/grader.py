from collections.abc import Iterator
from pathlib import Path

from grading import Check, Pass

INPUTS = [["1", "2", "true", "{7}"], ["1", "2", "false", "{7}"]]
START = """
  a = Parameter[0] : value
  b = Parameter[1] : value
  flag = Parameter[2] : raw bool
  box = Parameter[3] : object
  point = New[kind 48 words 4] [shape]=7, [".x" +16]=a, [".y" +24]=b : object
"""
LOAD = 'x = Load[".x" +16] point'
STORE = 'Store[".x" +16] point, b'
ONE_PATH = f"Branch flag -> b1, b2\nb1:; {STORE}; Goto -> b3\nb2:; Goto -> b3\nb3: Merge b1, b2"
LOOP = (f"Goto -> b1\nb1: Loop b0, b2; again = Phi true, false; {LOAD}; {STORE}; Branch again -> b2, b3"
        "\nb2:; Goto -> b1\nb3:")
# Each with its nodes, and whether the load must go.
CASES = {
    "an object that is only read": (LOAD, True),
    "an object in a frame state": (f's = FrameState["case" at 0] r4=point; Guard flag, s else value; {LOAD}', True),
    "a store before the load": (f"{STORE}; {LOAD}", True),
    "a store after the load": (f"{LOAD}; {STORE}", True),
    "a store to another field": (f'Store[".y" +24] point, #9; {LOAD}', True),
    "two stores before the load": (f'Store[".x" +16] point, #8; {STORE}; {LOAD}', True),
    "a store to another object": (f'{STORE}; Store[".x" +16] box, #9; {LOAD}', True),
    "an object that is stored into itself, and changed through that":
        (f'Store[".y" +24] point, point; alias = Load[".y" +24] point : object; Store[".x" +16] alias, b; {LOAD}',
         False),
    "an object that is chosen, and changed through the choice":
        (f'alias = Select point, box, flag : object; Store[".x" +16] alias, b; {LOAD}', False),
    "a store after the load, in a loop": (LOOP, False),
    "a store on one of two paths": (f"{ONE_PATH}; {LOAD}", False),
    "an object that escapes into another, and is changed through it":
        (f'Store[".p" +16] box, point; alias = Load[".p" +16] box : object; Store[".x" +16] alias, b; {LOAD}', False),
}


def checks(answer: Path) -> Iterator[Check]:
    replace = Pass(answer, "replace-fields")
    for title, (nodes, must_go) in CASES.items():
        body = START + f"  {nodes}; Return x".replace("; ", "\n  ")
        yield replace.check(title, body, INPUTS, "Load" if must_go else "")
    # The evaluator's calls do nothing, so it would not notice.
    after = replace.apply(replace.graph_of(START + f'  result = Call &"f", point : any\n  {LOAD}\n  Return x'))
    yield "an object that is passed to a call", "" if "Load" in after else f"the call may have changed it:\n{after}"
