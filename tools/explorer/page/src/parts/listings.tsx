// The lines of each textual form of a function. The first three also list the functions that were inlined into it.
import { run, type Fn, type FunctionDetails } from '../data';
import { percent } from '../format';
import { fileName, lineAt, nameOf, selfSamples } from '../model';
import { instructionAt, type Mark, type Selection, type Subject } from '../selection';
import { classes, groupBy, lastAtMost, sum, unique } from '../util';
import { covers, tokensOf } from './code';
import type { Line } from './lines';

const kGutterColumns = 10;
const kHanging = '      ';

const note = (text: string): Line => ({ ids: [], draw: () => <span class="muted">{text}</span> });

function sections(subject: Subject, linesOf: (fn: number, details: FunctionDetails) => Line[]): Line[] {
  return [...subject.functions].flatMap(([fn, details]) => {
    const lines = details ? linesOf(fn, details) : [note(' Left out of the page, to keep it small.')];
    if (fn === subject.fn) return lines;
    const { script, line } = run.functions[fn];
    const draw = () => (
      <>
        <span class="muted">inlined</span> {nameOf(fn)}{' '}
        <span class="muted">
          {fileName(script)}:{line}
        </span>
      </>
    );
    return [{ ids: [], isHeading: true, draw }, ...lines];
  });
}

/** A bar for a share of the function's own time. */
function Heat({ fn, samples }: { fn: number; samples: number }) {
  const share = samples / Math.max(selfSamples(fn), 1);
  return (
    <span class="heat" title={samples ? `${percent(share)} of this function's own time` : undefined}>
      {samples > 0 && <span style={{ width: `${Math.max(100 * share, 12)}%` }} />}
    </span>
  );
}

const strongest = (marks: Mark[]) => (['selected', 'linked', 'caller'] as const).find((mark) => marks.includes(mark));

/** The lines of a function, with the long ones in pieces. Only the first piece has a number. */
function rowsOf({ script, begin, end }: Fn, columns: number) {
  const source = run.scripts[script].source!;
  const first = lineAt(script, begin);
  const indent = /^[ \t]*/.exec(source.slice(first.begin, begin))![0];
  const rows: { line?: number; begin: number; end: number }[] = [];
  for (let at = begin - first.begin > columns ? begin : first.begin; at < end; at = rows.at(-1)!.end) {
    const line = lineAt(script, at);
    const isStart = at === line.begin;
    if (isStart && source.startsWith(indent, at)) at += indent.length;
    const piece = source.slice(at, at + columns - (isStart ? 0 : kHanging.length));
    const lastGap = piece.search(/[ ,(.][^ ,(.]*$/) + 1;
    const fits = line.end <= at + piece.length + 1;
    const stop = fits ? line.end : at + (lastGap > piece.length / 2 ? lastGap : piece.length);
    rows.push({ line: isStart || rows.length === 0 ? line.line : undefined, begin: at, end: stop });
  }
  return rows;
}

export function sourceLines(subject: Subject, selection: Selection, columns: number): Line[] {
  return sections(subject, (fn, { tree, bytecode, samples }) => {
    const source = run.scripts[run.functions[fn].script].source!;
    const rows = rowsOf(run.functions[fn], Math.max(columns - kGutterColumns, 24));
    const rowOf = (position: number) => lastAtMost(rows, position, (row) => row.begin);
    const known = unique([...tree, ...bytecode].map(([, position]) => position)).sort((a, b) => a - b);
    const positionsByRow = groupBy(known, rowOf);
    const samplesByRow = groupBy(samples, ([offset]) => rowOf(instructionAt(subject.functions.get(fn), offset)![1]));
    const idOf = (position: number) => `source.${fn}.${position}`;
    const markOf = (position: number) => selection.ofPosition(fn, position, idOf(position));

    return rows.map((row, index) => {
      const positions = positionsByRow.get(index) ?? [];
      const draw = () => (
        <>
          <Heat fn={fn} samples={sum((samplesByRow.get(index) ?? []).map(([, count]) => count))} />
          <span class="gutter">{row.line}</span>
          {row.line === undefined && kHanging}
          {tokensOf(source, row.begin, row.end).map((token) => {
            const inside = positions.filter((position) => covers(token, position));
            const id = inside.length > 0 ? idOf(inside[0]) : undefined;
            return (
              <span class={classes(token.kind, id && 'token', strongest(inside.map(markOf)))} data-id={id}>
                {token.text}
              </span>
            );
          })}
        </>
      );
      return { ids: positions.map(idOf), mark: strongest(positions.map(markOf)), draw };
    });
  });
}

/** A line whose first word stands out. */
function Words({ text, meanings }: { text: string; meanings?: Record<string, string | undefined> }) {
  const [, before, word, rest] = /^(\s*(?:\S+ = |[a-z ]+: )?)([\w.]*)(.*)/s.exec(text)!;
  return (
    <>
      <span class="muted">{before}</span>
      <span class="op" title={meanings?.[word]}>
        {word}
      </span>
      {rest}
    </>
  );
}

export function syntaxLines(subject: Subject, selection: Selection): Line[] {
  return sections(subject, (fn, { tree }) =>
    tree.map(([depth, position, text], index) => {
      const id = `ast.${fn}.${index}`;
      const draw = () => <Words text={' '.repeat(1 + Math.min(depth, 100)) + text} />;
      return { ids: [id], mark: selection.ofPosition(fn, position, id), draw };
    }),
  );
}

/** With the feedback that the compile read, or else the last that there was. */
export function bytecodeLines(subject: Subject, selection: Selection): Line[] {
  return sections(subject, (fn, details) => {
    const feedback = new Map(new Map(subject.listings?.feedback).get(fn) ?? details.feedback);
    const samples = new Map(details.samples);
    return details.bytecode.flatMap(([offset, , text]) => {
      const id = `bytecode.${fn}.${offset}`;
      const mark = selection.ofInstruction(fn, offset, id);
      const draw = () => (
        <>
          <Heat fn={fn} samples={samples.get(offset) ?? 0} />
          <span class="gutter">{offset}</span>
          <Words text={text} meanings={run.glossary.bytecodes} />
        </>
      );
      const seen = feedback.has(offset) ? (feedback.get(offset) || 'never ran').split('; ') : [];
      const notes = seen.map((part) => ({
        ids: [],
        mark,
        draw: () => (
          <span class="feedback" data-id={id}>
            {part}
          </span>
        ),
      }));
      return [{ ids: [id], mark, draw }, ...notes];
    });
  });
}

export function llvmLines({ listings, history }: Subject, selection: Selection): Line[] {
  return listings!.llvm.map(([text, node], index) => {
    const id = `llvm.${index}`;
    const isInstruction = text.startsWith(' ');
    const draw = () =>
      isInstruction ? <Words text={text} /> : <span class="label">{text.replace(/\s+;/, '  ;')}</span>;
    return { ids: isInstruction ? [id] : [], mark: selection.ofOrigin(history.nodes.get(node), node, id), draw };
  });
}

export function machineLines({ listings }: Subject, selection: Selection): Line[] {
  return listings!.code.map(([address, text, node, inlining, offset], index) => {
    const id = `code.${index}`;
    const draw = () => (
      <>
        <span class="gutter">{address.toString(16).padStart(4, '0')}</span>
        <Words text={text} />
      </>
    );
    return { ids: [id], mark: selection.ofOrigin({ inlining, offset }, node, id), draw };
  });
}
