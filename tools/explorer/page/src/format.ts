const rounded = (number: number) => number.toLocaleString('en', { maximumSignificantDigits: 3 });

export const duration = (ms: number) => (ms >= 1000 ? `${rounded(ms / 1000)} s` : `${rounded(ms)} ms`);

export function bytes(count: number): string {
  if (count >= 1 << 20) return `${rounded(count / (1 << 20))} MB`;
  return count >= 1024 ? `${rounded(count / 1024)} KB` : `${count} B`;
}

export const percent = (share: number) => `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const listed = (items: string[]) => new Intl.ListFormat('en-GB').format(items);

export const shortened = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Round numbers from `from` to `to`, about `count` of them. */
export function ticks(from: number, to: number, count: number): number[] {
  const rough = (to - from) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough)!;
  const result = [];
  for (let i = Math.ceil(from / step); i * step <= to; i++) result.push(i * step);
  return result;
}
