// What the function view and the graph view share: which function and which of its compiles they show.
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { run, tierNames } from '../data';
import { bytes, counted, duration, percent } from '../format';
import * as model from '../model';
import { Empty } from '../parts/controls';
import { indexIn, linkWith, route, update } from '../route';
import { loadSubject, Selection, type Subject } from '../selection';
import { useKeys, useLoaded } from '../util';

function describeCompile(compile: number): string {
  const { installed, ended, abandonedBecause, wasEvicted, milliseconds, nodes, bytes: size } = run.compiles[compile];
  if (installed === null) return abandonedBecause ? `abandoned: ${abandonedBecause}` : 'unfinished when the run ended';
  const fate = wasEvicted
    ? 'evicted'
    : model.stories().some((story) => story.compile === compile)
      ? 'deoptimized'
      : 'replaced';
  const parts = [nodes > 0 && counted(nodes, 'node'), bytes(size), `compiled in ${duration(milliseconds)}`];
  return [...parts, ended !== null && `${fate} at ${duration(ended)}`].filter(Boolean).join(', ');
}

function Heading({ fn, compile, children }: { fn: number; compile?: number; children: ComponentChildren }) {
  const { script, line } = run.functions[fn];
  const linkFor = (other: number) =>
    linkWith({
      fn,
      compile: other,
      step: undefined,
      focus: undefined,
      sel: /^(source|ast|bytecode)/.test(route.sel ?? '') ? route.sel : undefined,
    });
  return (
    <div class="toolbar">
      <h1>{model.nameOf(fn)}</h1>
      <span class="muted">
        {model.fileName(script)}:{line}, {percent(model.shareOf(fn))} of the run
      </span>
      <nav class="compiles" aria-label="Compiles">
        {model.compilesOf(fn).map((other) => {
          const { tier, isOsr, started } = run.compiles[other];
          return (
            <a
              class={`tag ${tierNames[tier]}`}
              href={linkFor(other)}
              aria-current={other === compile}
              title={describeCompile(other)}
            >
              {tierNames[tier]}
              {isOsr && ' ↻'} <small>at {duration(started)}</small>
            </a>
          );
        })}
      </nav>
      <span class="muted grow">{compile === undefined ? 'never left the interpreter' : describeCompile(compile)}</span>
      {children}
    </div>
  );
}

/** The hottest one of the program's own, and one that was optimized if there is any. */
function firstFunction(): number | undefined {
  const own = model.hottestFunctions().filter((fn) => model.isInProgram({ fn, offset: 0, position: 0 }));
  return own.find((fn) => model.compilesOf(fn).some(model.isOptimized)) ?? own.at(0);
}

interface Props {
  controls?: ComponentChildren;
  children: (subject: Subject, selection: Selection) => ComponentChildren;
}

export function WithSubject({ controls, children }: Props) {
  const asked = indexIn(run.compiles, 'compile');
  const fn = asked !== undefined ? run.compiles[asked].spot.fn : (indexIn(run.functions, 'fn') ?? firstFunction());
  const compile = asked ?? model.bestCompile(fn ?? -1);
  const subject = useLoaded(`${fn}.${compile}`, async () => (fn === undefined ? null : loadSubject(fn, compile)));
  const selection = useMemo(() => subject && new Selection(subject, route.sel), [subject, route.sel]);
  useKeys({ Escape: () => update({ sel: undefined, focus: undefined }) });
  if (fn === undefined) return <Empty>No function ran.</Empty>;
  return (
    <main class="workspace">
      <Heading fn={fn} compile={compile}>
        {controls}
      </Heading>
      {subject && selection && children(subject, selection)}
    </main>
  );
}

/** Why the subject has no listing that only `tier` and above make. */
export function whyMissing({ compile, listings }: Subject, tier: number): string {
  if (compile === undefined || run.compiles[compile].tier < tier)
    return `Only ${tierNames.slice(tier).join(', ')} code has this.`.replace(/, (\w+ code)/, ' and $1');
  if (run.compiles[compile].installed === null) return `This compile was ${describeCompile(compile)}.`;
  return listings ? 'This compile has none.' : 'Left out of the page, to keep it small.';
}

export function Pane({
  title,
  extra,
  children,
}: {
  title: string;
  extra?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="pane" aria-label={`${title} pane`}>
      <header>
        <h2>{title}</h2>
        {extra}
      </header>
      {children}
    </section>
  );
}
