// A listing of any length. Only the lines in view are in the document.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { update } from '../route';
import type { Mark } from '../selection';
import { characterWidth, classes, useSize } from '../util';

const kLineHeight = 19;
const kSpareLines = 12;

export interface Line {
  /** What can be selected in it. With one id, a click anywhere in the line selects that. */
  ids: string[];
  mark?: Mark;
  isHeading?: boolean;
  draw: () => ComponentChildren;
}

interface Props {
  label: string;
  selected: string;
  /** It is told how many characters fit across. */
  makeLines: (columns: number) => Line[];
}

export function Lines({ label, selected, makeLines }: Props) {
  const { ref, width, height } = useSize<HTMLDivElement>();
  const lines = useMemo(() => (width > 0 ? makeLines(Math.floor(width / characterWidth())) : []), [makeLines, width]);
  const [top, setTop] = useState(0);

  useLayoutEffect(() => {
    const list = ref.current!;
    const mark = ['selected', 'linked', 'caller'].find((wanted) => lines.some((line) => line.mark === wanted));
    const tops = lines.flatMap((line, i) => (mark && line.mark === mark ? i * kLineHeight : []));
    if (tops.length === 0 || tops.some((y) => y >= list.scrollTop && y + kLineHeight <= list.scrollTop + height))
      return;
    list.scrollTop = tops[0] - height / 3;
    setTop(list.scrollTop);
  }, [selected, height > 0]);

  function move(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const ids = lines.flatMap((line) => line.ids);
    const marked = lines.find((line) => line.mark && line.ids.length > 0)?.ids[0];
    const next = ids.includes(selected) ? ids[ids.indexOf(selected) + by] : (marked ?? ids[0]);
    if (next) update({ sel: next });
  }

  const first = Math.max(Math.floor(top / kLineHeight) - kSpareLines, 0);
  const shown = lines.slice(first, first + Math.ceil(height / kLineHeight) + 2 * kSpareLines);
  return (
    <div
      ref={ref}
      class="lines"
      tabIndex={0}
      role="listbox"
      aria-label={label}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
      onKeyDown={move}
    >
      <div style={{ height: `${lines.length * kLineHeight}px`, paddingTop: `${first * kLineHeight}px` }}>
        {shown.map((line, i) => (
          <div
            key={first + i}
            class={classes('line', line.mark, line.isHeading && 'heading')}
            role="option"
            aria-selected={line.mark === 'selected'}
            onClick={(event) => {
              const id = (event.target as HTMLElement).dataset.id ?? line.ids[0];
              if (id) update({ sel: id });
            }}
          >
            {line.draw()}
          </div>
        ))}
      </div>
    </div>
  );
}
