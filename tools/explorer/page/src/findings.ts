// What is worth saying about the run, in plain words. In a text, `this` is code.
import { run, tierNames, type Shape, type Spot } from './data';
import { counted, duration, listed, percent } from './format';
import * as model from './model';
import { linkTo } from './route';
import { groupBy, max, once, sum, unique } from './util';

export interface Finding {
  kind: string;
  text: string;
  spot?: Spot;
  link: string;
  /** How much it would matter in a function that took all the time. */
  weight: number;
}

const code = (text: string) => `\`${text.replaceAll('`', "'")}\``;
const numberWords = ['No', 'One', 'Two', 'Three', 'Four', 'Five'];

/** Why these shapes are not all one. */
function explainShapes(shapes: Shape[]): string {
  const [first] = shapes;
  const differIn = (part: (shape: Shape) => unknown) => unique(shapes.map(part)).length > 1;
  if (differIn((shape) => shape.name))
    return `it sees ${listed(unique(shapes.map((shape) => code(shape.name))).slice(0, 5))}`;
  if (shapes.some((shape) => shape.isDictionary)) return 'each dictionary has a shape of its own';
  if (differIn((shape) => shape.keys.toSorted().join())) {
    const rare = unique(shapes.flatMap((shape) => shape.keys)).filter((key) =>
      shapes.some((shape) => !shape.keys.includes(key)),
    );
    return `only some of the objects have ${listed(rare.slice(0, 4).map(code))}`;
  }
  const other = shapes.find((shape) => shape.keys.join() !== first.keys.join());
  if (other) {
    const index = first.keys.findIndex((key, i) => key !== other.keys[i]);
    return `${code(first.keys[index])} and ${code(other.keys[index])} are added in different orders`;
  }
  if (differIn((shape) => shape.elements))
    return `their elements are ${listed(unique(shapes.map((shape) => shape.elements || 'none')))}`;
  if (differIn((shape) => shape.prototype)) return 'the objects have different prototypes';
  if (first.keyCount > first.keys.length) return `the objects differ after their first ${first.keys.length} properties`;
  return 'objects with the same properties were made in different ways, with different room for them';
}

function aboutCaches(): Finding[] {
  return run.caches.flatMap((cache) => {
    const state = model.stateOf(cache);
    const shapes = model.shapesOf(cache).map((shape) => run.shapes[shape]);
    const current = shapes.filter((shape) => !shape.isDeprecated);
    if (state === 'monomorphic' || !model.isInProgram(cache.spot)) return [];
    const access = cache.key === '[]' ? 'this element access' : `this access to ${code(cache.key)}`;
    const finding = { kind: state, spot: cache.spot, link: model.linkToSpot(cache.spot) };
    if (state === 'polymorphic') {
      if (current.length < 2) return [];
      const count = numberWords[current.length] ?? 'Several';
      return { ...finding, weight: 2, text: `${count} shapes reach ${access}, because ${explainShapes(current)}.` };
    }
    const text =
      current.length > 4
        ? `More shapes reach ${access} than its cache can hold, because ${explainShapes(current)}.`
        : 'This access uses more than one key, so it searches a shared table each time.';
    return { ...finding, weight: current.length > 4 ? 4 : 1, text };
  });
}

function aboutElements(): Finding[] {
  return run.elements.flatMap(({ spot, from, to, count }) => {
    if (from === 'none' || from === 'dictionary' || to === 'frozen' || !model.isInProgram(spot)) return [];
    const [before, after] = [from, to].map((kind) =>
      kind.replace(/^(packed|holey) /, '').replace('values', 'any value'),
    );
    const subject = count === 1 ? 'This array' : counted(count, 'array');
    const change =
      to === 'dictionary' ? 'became sparse' : before === after ? 'got a hole' : `went from ${before} to ${after}`;
    const weight = (after === 'any value' && before === 'int32' ? 0.5 : 2) * Math.log10(10 * count);
    return { kind: 'elements', text: `${subject} ${change} here.`, spot, link: model.linkToSpot(spot), weight };
  });
}

function aboutShapes(): Finding[] {
  return run.shapes.flatMap((shape, index) => {
    const link = linkTo({ view: 'shapes', shape: index });
    if (model.isInProgram(shape.deprecatedAt)) {
      const field = code(shape.change.replace(/^add /, ''));
      const text = `The field ${field} of ${code(shape.name)} went from int32 to double here, so its objects move to a new shape.`;
      return { kind: 'field', text, spot: shape.deprecatedAt, link, weight: 2 };
    }
    // Every prototype is a dictionary, so that is no news.
    if (!shape.isDictionary || shape.isPrototype || shape.parent < 0 || !model.isInProgram(shape.spot)) return [];
    const text = `An object of ${code(shape.name)} became a dictionary here, with a shape of its own.`;
    return { kind: 'dictionary', text, spot: shape.spot, link, weight: 1 };
  });
}

function aboutDeopts(): Finding[] {
  const told = model.stories().flatMap((story) => {
    const { spot, tier, installed } = run.compiles[story.compile];
    const subject = `${code(model.nameOf(spot.fn))} lost its ${tierNames[tier]} code`;
    if (story.deopt === undefined) {
      const { reason, cause } = run.invalidations[story.invalidation!];
      return installed === null ? [] : { story, subject, why: reason, spot: cause ?? spot };
    }
    const { reason, calls } = run.deopts[story.deopt];
    return reason === 'invalidated' ? [] : { story, subject, why: model.guessOf(reason)[1], spot: calls[0] };
  });
  return [...groupBy(told, ({ why, spot }) => `${why}${spot.fn}.${spot.offset}`).values()].map((group) => {
    const [{ story, subject, why, spot }] = group;
    const compiles = unique(group.map((other) => other.story.compile)).length;
    const times = compiles > 1 ? ` That ended ${compiles} compiles in all.` : '';
    const weight = (why === model.guessOf('unreached')[1] ? 1 : 5) * Math.sqrt(compiles);
    return {
      kind: 'deopt',
      text: `${subject} here, because ${why}.${times}`,
      spot,
      link: model.linkToStory(story),
      weight,
    };
  });
}

function aboutTime(): Finding[] {
  const kLongRun = 200;
  if (run.duration < kLongRun) return [];
  const findings: Finding[] = [];
  for (const fn of model.hottestFunctions().slice(0, 20)) {
    const [interpreter, baseline] = run.functions[fn].self;
    const share = (interpreter + baseline) / model.totalSamples();
    if (share < 0.05) continue;
    const text = `${code(model.nameOf(fn))} took ${percent(share)} of the run in code that was not optimized.`;
    const spot = { fn, offset: 0, position: run.functions[fn].begin };
    findings.push({ kind: 'slow tier', text, spot, link: linkTo({ view: 'function', fn }), weight: 5 });
  }
  const pauses = run.collections.map((collection) => collection.milliseconds);
  const share = sum(pauses) / run.duration;
  if (share >= 0.1) {
    const text = `The collector paused the program for ${percent(share)} of the run, and at most ${duration(max(pauses))} at a time.`;
    findings.push({ kind: 'collector', text, link: linkTo({ view: 'heap' }), weight: 5 * share });
  }
  return findings;
}

/** The weightiest first. Each further one of a kind counts for less, so that the first few are varied. */
export const findings = once(() => {
  const heat = (spot?: Spot) => (spot ? model.shareOf(spot.fn) + 0.01 : 1);
  const all = [aboutCaches, aboutElements, aboutShapes, aboutDeopts, aboutTime].flatMap((find) => find());
  // What holds for several places in one line is said once.
  const scored = [...groupBy(all, ({ text, spot }) => text + (spot ? model.placeOf(spot) : '')).values()]
    .map(([first]) => first)
    .map((finding) => ({ finding, score: finding.weight * heat(finding.spot) }))
    .sort((a, b) => b.score - a.score);
  for (const group of groupBy(scored, ({ finding }) => finding.kind).values())
    group.forEach((entry, rank) => (entry.score /= (rank + 1) ** 2));
  return scored.sort((a, b) => b.score - a.score).map(({ finding }) => finding);
});
