// One function in all of its forms, and what selecting a part of one form means for the others.
//
// Instructions are the common ground: source text and syntax lead to them by position, and nodes, LLVM IR and machine
// code by origin. An origin in an inlined function also belongs to each call that led there.
import { loadFunction, loadListings, run, type FunctionDetails, type Listings } from './data';
import { replay, type History } from './graph/history';
import { lastAtMost, unique } from './util';

export interface Subject {
  fn: number;
  compile?: number;
  inlinings: [fn: number, callerInlining: number, callOffset: number][];
  /** The function, and then those that were inlined into it. */
  functions: Map<number, FunctionDetails | null>;
  listings: Listings | null;
  history: History;
}

export async function loadSubject(fn: number, compile?: number): Promise<Subject> {
  const inlined = compile === undefined ? [] : run.compiles[compile].inlinings;
  const inlinings: Subject['inlinings'] = inlined.length > 0 ? inlined : [[fn, 0, -1]];
  const ids = unique(inlinings.map(([id]) => id));
  const details = await Promise.all(ids.map(loadFunction));
  const listings = compile === undefined ? null : await loadListings(compile);
  const functions = new Map(ids.map((id, i) => [id, details[i]]));
  return { fn, compile, inlinings, functions, listings, history: replay(listings?.steps ?? []) };
}

export function instructionAt(details: FunctionDetails | null | undefined, offset: number) {
  return details?.bytecode[lastAtMost(details.bytecode, offset, ([start]) => start)];
}

/** `selected` is the thing itself, `linked` is the same thing in another form, and `caller` is a call on the way to it. */
export type Mark = 'selected' | 'linked' | 'caller' | undefined;

export interface Origin {
  inlining: number;
  offset: number;
}

const pair = (fn: number, place: number) => `${fn}.${place}`;

export class Selection {
  /** The selected node, or the one that a selected line came from. */
  readonly node?: number;
  private readonly instructions = new Map<string, Mark>();
  private readonly positions = new Map<string, Mark>();
  private origin?: Origin;

  /** The id is one of `source.FN.POSITION`, `ast.FN.LINE`, `bytecode.FN.OFFSET`, `node.ID`, `llvm.LINE`, `code.LINE`. */
  constructor(
    private readonly subject: Subject,
    readonly id = '',
  ) {
    const [form, ...numbers] = id.split('.');
    const [first, second] = numbers.map(Number);
    if (form === 'source') this.addPositions(first, [second]);
    if (form === 'ast') this.addPositions(first, this.positionsUnder(first, second));
    if (form === 'bytecode') this.addInstruction(first, second, 'linked');
    if (form === 'node') this.node = first;
    if (form === 'llvm') this.node = subject.listings?.llvm[first]?.[1];
    const machine = form === 'code' ? subject.listings?.code[first] : undefined;
    if (machine) this.node = machine[2];
    this.origin = machine ? { inlining: machine[3], offset: machine[4] } : subject.history.nodes.get(this.node ?? -1);

    if (this.origin && this.origin.offset >= 0) {
      this.addInstruction(subject.inlinings[this.origin.inlining][0], this.origin.offset, 'linked');
      this.addCallers(this.origin.inlining);
    } else if (first !== subject.fn) {
      subject.inlinings.forEach(([fn], inlining) => fn === first && second >= 0 && this.addCallers(inlining));
    }
  }

  ofPosition(fn: number, position: number, id: string): Mark {
    return id === this.id ? 'selected' : this.positions.get(pair(fn, position));
  }

  ofInstruction(fn: number, offset: number, id: string): Mark {
    return id === this.id ? 'selected' : this.instructions.get(pair(fn, offset));
  }

  /** For a node, or for a line that came from one. */
  ofOrigin(origin: Origin | undefined, node: number, id: string): Mark {
    if (id === this.id || (node >= 0 && node === this.node)) return 'selected';
    if (!origin || origin.offset < 0) return undefined;
    let { inlining, offset } = origin;
    if (this.origin) return inlining === this.origin.inlining && offset === this.origin.offset ? 'linked' : undefined;
    for (;;) {
      const [fn, caller, call] = this.subject.inlinings[inlining];
      if (this.instructions.get(pair(fn, offset)) === 'linked') return 'linked';
      if (inlining === 0) return undefined;
      [inlining, offset] = [caller, call];
    }
  }

  private positionsUnder(fn: number, line: number): number[] {
    const tree = this.subject.functions.get(fn)?.tree.slice(line) ?? [];
    const end = tree.findIndex(([depth], i) => i > 0 && depth <= tree[0][0]);
    return tree.slice(0, end < 0 ? undefined : end).map(([, position]) => position);
  }

  private addPositions(fn: number, positions: number[]) {
    for (const position of positions) this.positions.set(pair(fn, position), 'linked');
    for (const [offset, position] of this.subject.functions.get(fn)?.bytecode ?? []) {
      if (this.positions.has(pair(fn, position))) this.instructions.set(pair(fn, offset), 'linked');
    }
  }

  private addInstruction(fn: number, offset: number, mark: Mark) {
    const instruction = instructionAt(this.subject.functions.get(fn), offset);
    if (!this.instructions.has(pair(fn, offset))) this.instructions.set(pair(fn, offset), mark);
    if (instruction && !this.positions.has(pair(fn, instruction[1])))
      this.positions.set(pair(fn, instruction[1]), mark);
  }

  private addCallers(inlining: number) {
    while (inlining !== 0) {
      const [, caller, call] = this.subject.inlinings[inlining];
      this.addInstruction(this.subject.inlinings[caller][0], call, 'caller');
      inlining = caller;
    }
  }
}
