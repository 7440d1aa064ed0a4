// Bits of the program, and labels for things in the run.
import type { ComponentChildren } from 'preact';
import { run, tierNames, type Spot } from '../data';
import { describeShape, lineAt, linkToSpot, nameOf, placeOf } from '../model';
import { linkTo } from '../route';
import { classes } from '../util';

const keywords =
  'async await break case catch class const continue default delete do else export extends false finally for function if import in instanceof let new null of return static super switch this throw true try typeof undefined var void while with yield';

// It only picks colours and the ends of marks, so it need not know regular expressions or what spans lines.
const tokenPattern = new RegExp(
  [
    String.raw`(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:\/|\s.*|$))`,
    String.raw`(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')`,
    String.raw`(?<number>\d[\w.]*)`,
    String.raw`(?<keyword>(?:${keywords.replaceAll(' ', '|')})(?![\w$]))`,
    String.raw`[\p{ID_Continue}$#]+|[-+*%&|^<>=!?]+|\s+|.`,
  ].join('|'),
  'gsu',
);

export interface Token {
  position: number;
  text: string;
  kind?: string;
}

export function tokensOf(source: string, begin: number, end: number): Token[] {
  return [...source.slice(begin, end).trimEnd().matchAll(tokenPattern)].map((match) => ({
    position: begin + match.index,
    text: match[0],
    kind: Object.keys(match.groups!).find((kind) => match.groups![kind] !== undefined),
  }));
}

export const covers = (token: Token, position: number) =>
  position >= token.position && position < token.position + token.text.length;

/** The line of source that a spot is in, or the part of it near the spot, with the spot marked. */
export function SourceLine({ spot, reach = 50 }: { spot: Spot; reach?: number }) {
  const { script } = run.functions[spot.fn];
  const { source } = run.scripts[script];
  if (source === null) return <code class="source muted">(its text is left out)</code>;
  const line = lineAt(script, spot.position);
  const [begin, end] = [Math.max(line.begin, spot.position - reach), Math.min(line.end, spot.position + reach)];
  const tokens = tokensOf(source, begin, end).filter((token, i) => i > 0 || token.text.trim());
  return (
    <code class="source">
      {source.slice(line.begin, begin).trim() && '…'}
      {tokens.map((token) =>
        covers(token, spot.position) ? <mark>{token.text}</mark> : <span class={token.kind}>{token.text}</span>,
      )}
      {source.slice(end, line.end).trim() && '…'}
    </code>
  );
}

export function SpotLink({ spot, compile }: { spot: Spot; compile?: number }) {
  return (
    <a class="spot" href={linkToSpot(spot, compile)}>
      {nameOf(spot.fn)} <span class="muted">{placeOf(spot)}</span>
    </a>
  );
}

/** Text in which `this` is code. */
export function Prose({ text }: { text: string }) {
  return <>{text.split('`').map((part, i) => (i % 2 ? <code>{part}</code> : part))}</>;
}

export const Tag = ({ kind, children }: { kind: string; children: ComponentChildren }) => (
  <span class={classes('tag', kind)}>{children}</span>
);

export const TierTag = ({ tier }: { tier: number }) => <Tag kind={tierNames[tier]}>{tierNames[tier]}</Tag>;

export function ShapeLink({ shape }: { shape: number }) {
  return (
    <a class="shape-link" href={linkTo({ view: 'shapes', shape })}>
      <span class="muted">#{run.shapes[shape].id}</span> {describeShape(run.shapes[shape])}
    </a>
  );
}
