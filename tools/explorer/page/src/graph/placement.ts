// Where things go in the picture of one pass.
//
// The layout is made once, with room for all that any pass has, so stepping through them never reorders anything.
// This closes the rows and columns that are empty now, and routes edges through the gaps between the rows.
import { groupBy, lastAtMost, max } from '../util';
import { edgeKey, type Box, type Layout } from './layout';

export interface Item {
  id: number;
  /** It may be less than the layout has room for. */
  height: number;
  /** Further room to leave around it. */
  above?: number;
  below?: number;
}

export interface Placement {
  width: number;
  height: number;
  boxes: Map<number, Box>;
  /** From the bottom of one box to the top of a lower one. */
  pathDown: (from: number, to: number) => string;
}

const kMargin = 14;
const kWidestGap = 64;
const kArrow = 7;

/** Maps each x within one of the spans to where it is once the wide gaps between them are narrowed. */
function closeColumns(spans: [number, number][], margin: number) {
  const shifts: [start: number, shift: number][] = [];
  let end = -Infinity;
  for (const [left, right] of spans.sort(([a], [b]) => a - b)) {
    if (shifts.length === 0) shifts.push([left, left - margin]);
    else if (left - end > kWidestGap) shifts.push([left, shifts.at(-1)![1] + left - end - kWidestGap]);
    end = Math.max(end, right);
  }
  const move = (x: number) => x - shifts[lastAtMost(shifts, x, ([start]) => start)][1];
  return { move, width: move(end) + margin };
}

export function place(
  layout: Layout,
  items: Item[],
  edges: { from: number; to: number }[],
  gap: number,
  sideMargin: number,
): Placement {
  const slotOf = (id: number) => layout.boxes.get(id)!;
  const rowIndices = new Map<number, number>();
  let height = kMargin - gap;
  const rows = [...groupBy(items, ({ id }) => Math.round(slotOf(id).y))]
    .sort(([a], [b]) => a - b)
    .map(([oldTop, members], index) => {
      for (const { id } of members) rowIndices.set(id, index);
      const top = height + gap + max(members.map((item) => item.above ?? 0));
      height = top + max(members.map((item) => item.height + (item.below ?? 0)));
      return { oldTop, top, bottom: top + max(members.map((item) => item.height)) };
    });

  // Where each edge passes the rows between its ends. One that the layout does not know goes straight.
  const lanes = new Map<string, number[]>();
  for (const { from, to } of edges) {
    const bends = layout.routes.get(edgeKey(from, to));
    if (!bends) continue;
    const passed = rows.slice(rowIndices.get(from)! + 1, rowIndices.get(to));
    lanes.set(
      edgeKey(from, to),
      passed.map(({ oldTop }) => bends.find(({ y }) => y >= oldTop - 1)!.x),
    );
  }
  const { move, width } = closeColumns(
    [
      ...items.map(({ id }): [number, number] => [slotOf(id).x, slotOf(id).x + slotOf(id).width]),
      ...[...lanes.values()].flat().map((x): [number, number] => [x, x]),
    ],
    sideMargin,
  );
  const boxes = new Map(
    items.map(({ id, height }) => [
      id,
      { x: move(slotOf(id).x), y: rows[rowIndices.get(id)!].top, width: slotOf(id).width, height },
    ]),
  );

  function pathDown(from: number, to: number): string {
    const [source, target] = [boxes.get(from)!, boxes.get(to)!];
    const centre = (box: Box) => box.x + box.width / 2;
    const port = (box: Box, towards: number) =>
      centre(box) + Math.max(box.width / 2 - 12, 0) * Math.tanh((towards - centre(box)) / (box.width / 1.6));
    const passes = (lanes.get(edgeKey(from, to)) ?? []).map(move);
    let x = port(source, passes.at(0) ?? centre(target));
    let path = `M${x},${source.y + source.height}`;
    [...passes, port(target, passes.at(-1) ?? x)].forEach((next, i) => {
      const start = rows[rowIndices.get(from)! + i].bottom;
      const end = i < passes.length ? rows[rowIndices.get(from)! + i + 1].top : target.y - kArrow;
      if (next !== x) path += `V${start}C${x},${(start + end) / 2 + 4} ${next},${(start + end) / 2 - 4} ${next},${end}`;
      x = next;
    });
    return `${path}V${target.y}`;
  }
  return { width, height: height + kMargin, boxes, pathDown };
}

/** A path that goes back up, around the left of both boxes, as far out as `left`. */
export function pathBack(from: Box, to: Box, left: number): string {
  const kRadius = 8;
  const [startY, endY] = [from.y + Math.max(from.height - 12, from.height / 2), to.y + Math.min(12, to.height / 2)];
  if (from === to && from.height < 4 * kRadius)
    return `M${from.x},${from.y + from.height}C${left},${from.y + from.height} ${left},${endY} ${to.x},${endY}`;
  return (
    `M${from.x},${startY}H${left + kRadius}q${-kRadius},0 ${-kRadius},${-kRadius}` +
    `V${endY + kRadius}q0,${-kRadius} ${kRadius},${-kRadius}H${to.x}`
  );
}
