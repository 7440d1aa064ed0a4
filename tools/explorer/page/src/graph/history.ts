// The graph as it was after each pass, made from the differences that the engine listed.
import type { Step } from '../data';

const kinds = ['control', 'guard', 'effect', 'pinned', 'value', 'constant', 'state'] as const;

export interface Node {
  id: number;
  kind: (typeof kinds)[number];
  op: string;
  payload: string;
  type: string;
  exitReason: string;
  inputs: number[];
  control: number;
  inlining: number;
  offset: number;
}

/** It goes by the id of its first node, and a loop by that of its header. */
export interface Block {
  id: number;
  nodes: number[];
  successors: number[];
  loop: number;
  outerLoop: number;
  frequency: number;
}

export type Change = 'added' | 'removed' | 'replaced' | 'changed' | 'moved';

export interface Snapshot {
  pass: string;
  nodes: Map<number, Node>;
  blocks: Block[];
  before?: Snapshot;
  /** What the pass did. Constants come and go unmentioned. */
  changes: Map<number, Change>;
  replacements: Map<number, number>;
}

export interface History {
  snapshots: Snapshot[];
  /** The last version of each node that there ever was. */
  nodes: Map<number, Node>;
}

function homes(blocks: Block[]) {
  return new Map(blocks.flatMap((block) => block.nodes.map((id) => [id, block.id])));
}

function advance(before: Snapshot | undefined, step: Step): Snapshot {
  const nodes = new Map(before?.nodes);
  const changes = new Map<number, Change>();
  const meaning = ({ op, payload, type, inputs }: Node) => [op, payload, type, inputs].join();
  for (const [id, kind, op, payload, type, exitReason, inputs, control, inlining, offset] of step.nodes) {
    const node = { id, kind: kinds[kind], op, payload, type, exitReason, inputs, control, inlining, offset };
    const old = nodes.get(id);
    nodes.set(id, node);
    if (!before || node.kind === 'constant') continue;
    if (!old || meaning(old) !== meaning(node)) changes.set(id, old ? 'changed' : 'added');
  }
  for (const [id, replacement] of step.removed) {
    if (nodes.get(id)!.kind !== 'constant') changes.set(id, replacement < 0 ? 'removed' : 'replaced');
    nodes.delete(id);
  }
  const blocks = step.blocks.map(([ids, successors, loop, outerLoop, frequency]) => ({
    id: ids[0],
    nodes: ids,
    successors,
    loop,
    outerLoop,
    frequency,
  }));
  if (before && blocks.length > 0) {
    // When a block is split or merged its nodes change homes too, but they stay in the same loop.
    const loopsBefore = new Map(before.blocks.flatMap((block) => block.nodes.map((id) => [id, block.loop])));
    for (const { nodes: ids, loop } of blocks) {
      for (const id of ids) if ((loopsBefore.get(id) ?? loop) !== loop) changes.set(id, 'moved');
    }
  }
  return {
    pass: step.pass,
    nodes,
    blocks: blocks.length > 0 ? blocks : before!.blocks,
    before,
    changes,
    replacements: new Map(step.removed),
  };
}

export function replay(steps: Step[]): History {
  const history: History = { snapshots: [], nodes: new Map() };
  for (const step of steps) {
    const snapshot = advance(history.snapshots.at(-1), step);
    history.snapshots.push(snapshot);
    for (const [id] of step.nodes) history.nodes.set(id, snapshot.nodes.get(id)!);
  }
  return history;
}

export const isGone = (snapshot: Snapshot, id: number) => !snapshot.nodes.has(id);

/** A node of this graph, or one that the pass has just removed. */
export const nodeOf = (snapshot: Snapshot, id: number) => snapshot.nodes.get(id) ?? snapshot.before?.nodes.get(id);

export const usersOf = (snapshot: Snapshot, id: number) =>
  [...snapshot.nodes.values()].filter((node) => node.control === id || node.inputs.includes(id)).map((node) => node.id);

export function inputsOf(snapshot: Snapshot, node: Node): number[] {
  const ids = node.control < 0 ? node.inputs : [...node.inputs, node.control];
  return ids.filter((id) => nodeOf(snapshot, id)?.kind !== 'constant');
}

/** The schedule, with the nodes and blocks that the pass removed still in their old places. */
export function blocksWithRemoved(snapshot: Snapshot): Block[] {
  if (!snapshot.before || snapshot.replacements.size === 0) return snapshot.blocks;
  const home = homes(snapshot.blocks);
  const followers = new Map<number, number[]>();
  const goneBlocks: Block[] = [];
  for (const block of snapshot.before.blocks) {
    // What is left of a block may have become a part of another.
    const heir = home.get(block.id) ?? home.get(block.nodes.findLast((id) => isLink(snapshot.nodes.get(id))) ?? -1);
    if (heir === undefined) {
      goneBlocks.push({ ...block, nodes: block.nodes.filter((id) => isGone(snapshot, id)) });
      continue;
    }
    let anchor = heir;
    for (const id of block.nodes) {
      if (home.get(id) === heir) anchor = id;
      else if (isGone(snapshot, id) && !followers.get(anchor)?.push(id)) followers.set(anchor, [id]);
    }
  }
  const kept = snapshot.blocks.map((block) => ({
    ...block,
    nodes: block.nodes.flatMap((id) => [id, ...(followers.get(id) ?? [])]),
  }));
  return [...kept, ...goneBlocks];
}

/** Whether it is a link in the chain of control and effects. */
export const isLink = (node?: Node) => node?.kind === 'control' || node?.kind === 'guard' || node?.kind === 'effect';

export function operandText(snapshot: Snapshot, id: number): string {
  const node = nodeOf(snapshot, id);
  return node?.kind === 'constant' ? node.payload : `n${id}`;
}

/** What follows the name of its operation. */
export function detailText(snapshot: Snapshot, node: Node, showsStates: boolean): string {
  const inputs = node.inputs.filter((id) => showsStates || nodeOf(snapshot, id)?.kind !== 'state');
  const operands =
    node.op === 'Merge' || node.op === 'Loop' ? '' : inputs.map((id) => operandText(snapshot, id)).join(', ');
  const payload =
    node.payload &&
    `[${node.op === 'Branch' ? Number(Number(node.payload).toFixed(3)) : node.payload.replaceAll('"', '')}]`;
  return `${payload}${operands && ` ${operands}`}${node.exitReason && ` else ${node.exitReason}`}`;
}
