// What the engine wrote into the page. page_data.cpp makes these types. Times are in milliseconds, a number that is
// named after a thing is its index in the Run, and -1 is none.

export const tierNames = ['interpreter', 'baseline', 'quick', 'llvm'];
export const activityNames = [...tierNames, 'collector', 'compiler', 'recording', 'other'];
export const baselineTier = 1;

/** An instruction, and where it is in its script. */
export interface Spot {
  fn: number;
  offset: number;
  position: number;
}

export interface Script {
  name: string;
  source: string | null;
}

export interface Fn {
  name: string;
  script: number;
  begin: number;
  end: number;
  line: number;
  firstCall: number;
  /** Samples by tier, and with its callees. */
  self: number[];
  total: number;
}

export interface Compile {
  spot: Spot;
  tier: number;
  isOsr: boolean;
  started: number;
  installed: number | null;
  ended: number | null;
  abandonedBecause: string;
  wasEvicted: boolean;
  milliseconds: number;
  nodes: number;
  bytes: number;
  /** The first is the function itself. */
  inlinings: [fn: number, callerInlining: number, callOffset: number][];
}

export interface Frame {
  spot: Spot;
  registers: [name: string, value: string][];
}

export interface Deopt {
  time: number;
  compile: number;
  reason: string;
  inlining: number;
  wasHoisted: boolean;
  /** Innermost first. */
  calls: Spot[];
  /** Outermost first. */
  frames: Frame[];
  objects: number;
  operands: Frame | null;
}

export interface Invalidation {
  time: number;
  compile: number;
  reason: string;
  cause: Spot | null;
}

export interface Shape {
  time: number;
  parent: number;
  id: number;
  name: string;
  prototype: number;
  keys: string[];
  keyCount: number;
  elements: string;
  isDictionary: boolean;
  isPrototype: boolean;
  change: string;
  spot: Spot | null;
  isDeprecated: boolean;
  deprecatedAt: Spot | null;
}

export interface Cache {
  spot: Spot;
  key: string;
  changes: number;
  history: [time: number, state: string, shape: number][];
}

export interface ElementsChange {
  time: number;
  spot: Spot | null;
  from: string;
  to: string;
  count: number;
}

export interface Collection {
  time: number;
  isMajor: boolean;
  milliseconds: number;
  /** What came before the pause of a major collection. */
  marking: [steps: number, stepsTime: number, backgroundTime: number];
  spaces: [name: string, bytesBefore: number, bytesAfter: number][];
}

export interface Run {
  arguments: string[];
  duration: number;
  ending: string;
  omitted: [what: string, count: number][];
  sampleMilliseconds: number;
  activity: [start: number, samplesByActivity: number[]][];
  glossary: Record<'bytecodes' | 'nodes' | 'passes', Record<string, string | undefined>>;
  scripts: Script[];
  functions: Fn[];
  compiles: Compile[];
  deopts: Deopt[];
  invalidations: Invalidation[];
  shapes: Shape[];
  caches: Cache[];
  elements: ElementsChange[];
  collections: Collection[];
}

export type Feedback = [offset: number, text: string][];

export interface FunctionDetails {
  tree: [depth: number, position: number, text: string][];
  bytecode: [offset: number, position: number, text: string][];
  feedback: Feedback;
  samples: [offset: number, count: number][];
}

export interface Step {
  pass: string;
  nodes: [
    id: number,
    kind: number,
    op: string,
    payload: string,
    type: string,
    exitReason: string,
    inputs: number[],
    control: number,
    inlining: number,
    offset: number,
  ][];
  removed: [id: number, replacement: number][];
  blocks: [nodes: number[], successors: number[], loop: number, outerLoop: number, frequency: number][];
}

export interface Remark {
  spot: Spot;
  step: number;
  pass: string;
  isDone: boolean;
  text: string;
}

export interface Listings {
  steps: Step[];
  llvm: [text: string, node: number][];
  code: [address: number, text: string, node: number, inlining: number, offset: number][];
  remarks: Remark[];
  feedback: [fn: number, feedback: Feedback][];
}

const isParsed = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));

/** Null if the chunk was left out of the page. */
async function unpack<T>(id: string): Promise<T | null> {
  if (!document.getElementById(id)?.nextSibling) await isParsed;
  const text = document.getElementById(id)?.textContent;
  if (!text) return null;
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Response(bytes).body!.pipeThrough(new DecompressionStream('deflate'));
  return (await new Response(stream).json()) as T;
}

export let run: Run;

export async function loadRun(): Promise<void> {
  run = (await unpack<Run>('run'))!;
}

export async function loadFunction(fn: number): Promise<FunctionDetails | null> {
  const details = await unpack<FunctionDetails>(`function-${fn}`);
  // The page shows each site's feedback, so its number is only noise.
  for (const line of details?.bytecode ?? []) line[2] = line[2].replace(/(,? \[\d+\])+$/, '');
  return details;
}

export const loadListings = (compile: number) => unpack<Listings>(`compile-${compile}`);
