// Questions about the run that several views ask.
import { baselineTier, run, type Cache, type Shape, type Spot } from './data';
import { linkTo } from './route';
import { groupBy, indices, lastAtMost, once, sum, unique } from './util';

const lineStarts = new Map<number, number[]>();

/** The line, from 1, that a position of a script is in, and where that starts and ends. */
export function lineAt(script: number, position: number) {
  const source = run.scripts[script].source ?? '';
  let starts = lineStarts.get(script);
  if (!starts) {
    starts = [0, ...Array.from(source.matchAll(/\r\n?|[\n\u2028\u2029]/g), (end) => end.index + end[0].length)];
    lineStarts.set(script, starts);
  }
  const index = lastAtMost(starts, position, (start) => start);
  return { line: index + 1, begin: starts[index], end: starts[index + 1] ?? source.length };
}

export const fileName = (script: number) => run.scripts[script].name.replace(/.*\//, '');

export function placeOf({ fn, position }: Spot): string {
  const { script, line } = run.functions[fn];
  return `${fileName(script)}:${run.scripts[script].source === null ? line : lineAt(script, position).line}`;
}

export const nameOf = (fn: number) => run.functions[fn].name;

/** Whether it is in the program, and not in the part of the library that is written in JavaScript. */
export const isInProgram = (spot: Spot | null): spot is Spot =>
  spot !== null && run.scripts[run.functions[spot.fn].script].name !== 'native';

export const totalSamples = once(() => sum(run.activity.map(([, samples]) => sum(samples))));
export const selfSamples = (fn: number) => sum(run.functions[fn].self);
export const shareOf = (fn: number) => selfSamples(fn) / Math.max(totalSamples(), 1);

const compilesByFunction = once(() => groupBy(indices(run.compiles), (compile) => run.compiles[compile].spot.fn));
export const compilesOf = (fn: number) => compilesByFunction().get(fn) ?? [];
export const isOptimized = (compile: number) => run.compiles[compile].tier > baselineTier;

/** The last of the highest tier that was installed. */
export function bestCompile(fn: number): number | undefined {
  const rank = (compile: number) => 2 * run.compiles[compile].tier + Number(!run.compiles[compile].isOsr);
  const installed = compilesOf(fn).filter((compile) => run.compiles[compile].installed !== null);
  return installed.sort((a, b) => rank(a) - rank(b)).at(-1);
}

/** The most time first, and then the most compiles. */
export const hottestFunctions = once(() =>
  indices(run.functions).sort((a, b) => selfSamples(b) - selfSamples(a) || compilesOf(b).length - compilesOf(a).length),
);

/** The function view, with this instruction selected. The compile may be one that inlined it. */
export function linkToSpot(spot: Spot, compile?: number): string {
  const fn = compile === undefined ? spot.fn : run.compiles[compile].spot.fn;
  return linkTo({ view: 'function', fn, compile, sel: `bytecode.${spot.fn}.${spot.offset}` });
}

/** Such as `Point {x, y}`. */
export function describeShape(shape: Shape): string {
  if (shape.isDictionary) return `${shape.name} dictionary`;
  if (shape.name === 'Array' && shape.keyCount === 1) return `Array of ${shape.elements}`;
  if (shape.prototype === 0 && shape.name !== 'Object') return shape.name;
  const keys = `{${shape.keys.join(', ')}${shape.keyCount > shape.keys.length ? ', …' : ''}}`;
  return `${shape.name === 'Object' ? '' : `${shape.name} `}${keys}${shape.elements && ` with ${shape.elements}`}`;
}

export const stateOf = (cache: Cache) => cache.history.at(-1)![1];
export const shapesOf = (cache: Cache) =>
  unique(cache.history.map(([, , shape]) => shape)).filter((shape) => shape >= 0);

/** A failed guard, or a broken assumption. */
export interface Story {
  id: string;
  time: number;
  compile: number;
  deopt?: number;
  invalidation?: number;
}

export const stories = once(() => {
  const all: Story[] = [
    ...run.deopts.map(({ time, compile }, deopt) => ({ id: `d${deopt}`, time, compile, deopt })),
    ...run.invalidations.map(({ time, compile }, invalidation) => ({
      id: `i${invalidation}`,
      time,
      compile,
      invalidation,
    })),
  ];
  return all.sort((a, b) => a.time - b.time);
});

export const linkToStory = (story: Story) => linkTo({ view: 'deopts', story: story.id });

/** For each reason that a guard may give: what it had guessed, and what happened instead. */
const guesses: Record<string, [guess: string, surprise: string] | undefined> = {
  unreached: ['code that had never run never would', 'it reached code that had never run'],
  type: ['this operand would have one of the types seen so far', 'a value of a new type arrived'],
  shape: ['the object would have one of the shapes seen so far', 'a value of a new shape arrived'],
  'call-target': ['this call would always go to the same function', 'a call went to a new function'],
  value: ['this operand would always be the same', 'a value that seemed constant changed'],
  overflow: ['the result would fit in an int32', 'an integer overflowed'],
  'negative-zero': ['the result would never be -0, which is no int32', 'a result was -0'],
  'not-an-integer': ['the number would be an int32', 'a number was not an int32'],
  bounds: ['the index would be within the bounds', 'an index was out of bounds'],
  hole: ['the element or variable would be there', 'it read a hole'],
  exception: ["the function's exception handlers would never run", 'it caught an exception'],
  invalidated: ['its assumptions would still hold after this call', 'it was invalidated during a call'],
  stress: ['nothing wrong: --stress-deopt makes guards fail', '--stress-deopt failed a guard'],
};

export const guessOf = (reason: string) =>
  guesses[reason] ?? [`its ${reason} guard would pass`, `a ${reason} guard failed`];
