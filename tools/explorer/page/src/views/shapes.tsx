// The trees of transitions between shapes, one forest for each constructor.
import { useMemo } from 'preact/hooks';
import { run } from '../data';
import { counted, duration, shortened } from '../format';
import { Viewport } from '../graph/viewport';
import * as model from '../model';
import { SourceLine, SpotLink, Tag } from '../parts/code';
import { Empty, Index, useFirst } from '../parts/controls';
import { indexIn, linkTo, update } from '../route';
import { characterWidth, classes, groupBy, indices, max, once, sum } from '../util';
import { Pane } from './subject';

const kMostShapes = 1500;
const kRow = 62;
const kHeight = 44;
const kLongestText = 26;

const cachesByShape = once(() => {
  const uses = run.caches.flatMap((cache) => model.shapesOf(cache).map((shape) => ({ shape, cache })));
  return groupBy(uses, ({ shape }) => shape);
});
const cachesOf = (shape: number) => (cachesByShape().get(shape) ?? []).map(({ cache }) => cache);

/** The shapes that the program made or met, with their ancestors. Those that trouble caches most come first. */
const families = once(() => {
  const relevant = new Set<number>();
  run.shapes.forEach(({ spot, isPrototype }, index) => {
    if (cachesOf(index).length === 0 && (isPrototype || !model.isInProgram(spot))) return;
    for (let shape = index; shape >= 0 && !relevant.has(shape); shape = run.shapes[shape].parent) relevant.add(shape);
  });
  const groups = groupBy(
    indices(run.shapes).filter((shape) => relevant.has(shape)),
    (shape) => run.shapes[shape].name,
  );
  return [...groups.values()]
    .map((shapes) => ({
      shapes,
      uses: sum(shapes.flatMap(cachesOf).map((cache) => (model.stateOf(cache) === 'monomorphic' ? 1 : 10))),
    }))
    .sort((a, b) => b.uses - a.uses || b.shapes.length - a.shapes.length)
    .map(({ shapes }) => shapes);
});

function textsOf(index: number): [step: string, note: string] {
  const { id, parent, change, isDictionary, isDeprecated } = run.shapes[index];
  const step = isDictionary
    ? 'dictionary'
    : parent < 0
      ? model.describeShape(run.shapes[index])
      : change.replace(/^add /, '+ ').replace('elements become ', '');
  const uses = cachesOf(index).length;
  return [
    shortened(step, kLongestText),
    `#${id}${isDeprecated ? ' deprecated' : uses > 0 ? ` in ${counted(uses, 'cache')}` : ''}`,
  ];
}

/** Each shape is to the right of its parent, and a first child is level with it. */
function layOutForest(shapes: number[]) {
  const members = new Set(shapes);
  const children = groupBy(shapes, (shape) => (members.has(run.shapes[shape].parent) ? run.shapes[shape].parent : -1));
  const cells = new Map<number, { column: number; row: number }>();
  const widths: number[] = [];
  let rows = 0;
  const place = (shape: number, column: number) => {
    cells.set(shape, { column, row: rows });
    widths[column] = Math.max(
      widths[column] ?? 0,
      max(textsOf(shape).map((text) => text.length)) * characterWidth() + 24,
    );
    if (children.has(shape)) children.get(shape)!.forEach((child) => place(child, column + 1));
    else rows++;
  };
  const uses = (shape: number): number => cachesOf(shape).length + sum((children.get(shape) ?? []).map(uses));
  const roots = children.get(-1)!.map((root) => ({ root, uses: uses(root) }));
  roots.sort((a, b) => b.uses - a.uses).forEach(({ root }) => place(root, 0));
  const left = (column: number) => 20 + sum(widths.slice(0, column)) + 40 * column;
  const boxes = new Map(
    [...cells].map(([shape, { column, row }]) => [
      shape,
      { x: left(column), y: 20 + row * kRow, width: widths[column], height: kHeight },
    ]),
  );
  return { boxes, width: left(widths.length) - 20, height: 22 + rows * kRow };
}

function Forest({ family, selected }: { family: number[]; selected: number }) {
  const isCut = family.length > kMostShapes;
  const forest = useMemo(
    () => layOutForest(family.filter((shape, i) => i < kMostShapes || shape === selected)),
    [family, isCut && selected],
  );
  function move(event: KeyboardEvent) {
    const order = [...forest.boxes.keys()];
    const { x, y } = forest.boxes.get(selected)!;
    const inColumn = order.filter((shape) => forest.boxes.get(shape)!.x === x);
    const next = {
      ArrowLeft: run.shapes[selected].parent,
      ArrowRight: order.find((shape) => run.shapes[shape].parent === selected),
      ArrowDown: inColumn.find((shape) => forest.boxes.get(shape)!.y > y),
      ArrowUp: inColumn.findLast((shape) => forest.boxes.get(shape)!.y < y),
    }[event.key];
    if (next === undefined || !forest.boxes.has(next)) return;
    event.preventDefault();
    update({ shape: next });
  }
  return (
    <Viewport
      label="Transitions"
      picture={forest}
      reveal={{ key: String(selected), selectors: ['.selected'] }}
      onPick={(target) => update({ shape: target.closest<SVGElement>('[data-shape]')?.dataset.shape ?? selected })}
      onKeyDown={move}
    >
      {[...forest.boxes].map(([shape, box]) => {
        const { parent, isDeprecated, isDictionary } = run.shapes[shape];
        const from = forest.boxes.get(parent);
        const [step, note] = textsOf(shape);
        const middle = box.y + kHeight / 2;
        const turn = from && from.y < box.y ? `h10q8,0 8,8V${middle - 8}q0,8 8,8` : '';
        return (
          <g
            class={classes(
              'transition',
              shape === selected && 'selected',
              cachesOf(shape).length > 0 && 'used',
              isDeprecated && 'deprecated',
              isDictionary && 'dictionary',
            )}
            data-shape={shape}
          >
            {from && <path d={`M${from.x + from.width},${from.y + kHeight / 2}${turn}H${box.x - 1}m-6,-4l6,4l-6,4`} />}
            <rect {...box} rx="8" />
            <text class="op" x={box.x + 12} y={middle - 8}>
              {step}
            </text>
            <text class="id" x={box.x + 12} y={middle + 9}>
              {note}
            </text>
          </g>
        );
      })}
    </Viewport>
  );
}

function ShapeDetails({ index }: { index: number }) {
  const shape = run.shapes[index];
  const [caches, more] = useFirst(cachesOf(index), 20);
  return (
    <dl class="details scrolls">
      <dt>#{shape.id}</dt>
      <dd>
        <code>
          <b>{model.describeShape(shape)}</b>
        </code>
      </dd>
      {shape.spot && (
        <>
          <dt>Made</dt>
          <dd class="place">
            <SourceLine spot={shape.spot} />
            <SpotLink spot={shape.spot} />
            <span class="muted">at {duration(shape.time)}</span>
          </dd>
        </>
      )}
      {shape.deprecatedAt && (
        <>
          <dt>Got a double</dt>
          <dd class="place">
            <SourceLine spot={shape.deprecatedAt} />
            <SpotLink spot={shape.deprecatedAt} />
          </dd>
        </>
      )}
      <dt>Caches</dt>
      <dd>
        {caches.length === 0 && 'None has met this shape.'}
        {caches.map((cache) => (
          <p class="place">
            <SourceLine spot={cache.spot} />
            <SpotLink spot={cache.spot} />
            <Tag kind={model.stateOf(cache)}>{model.stateOf(cache)}</Tag>
          </p>
        ))}
        {more}
      </dd>
    </dl>
  );
}

export function ShapesView() {
  const busiest = (shapes: number[]) =>
    shapes.reduce((best, shape) => (cachesOf(shape).length > cachesOf(best).length ? shape : best));
  const selected = indexIn(run.shapes, 'shape') ?? (families().length > 0 ? busiest(families()[0]) : undefined);
  const family = useMemo(() => families().find((shapes) => shapes.includes(selected!)) ?? [selected!], [selected]);
  const [shown, more] = useFirst(families(), Math.max(200, families().indexOf(family) + 1));
  if (selected === undefined) return <Empty>The program made no shapes.</Empty>;
  const cut = family.length > kMostShapes ? `, of which the first ${kMostShapes} are drawn` : '';
  return (
    <main class="with-index">
      <Index label="Constructors" current={family}>
        {shown.map((shapes) => (
          <a href={linkTo({ view: 'shapes', shape: busiest(shapes) })} aria-current={shapes === family}>
            <span>{run.shapes[shapes[0]].name}</span>
            <small>{counted(shapes.length, 'shape')}</small>
          </a>
        ))}
        {more}
      </Index>
      <div class="columns">
        <div class="column shapes">
          <Pane
            title={`Transitions of ${run.shapes[selected].name}`}
            extra={
              <span class="muted">
                {counted(family.length, 'shape')}
                {cut}. Each step adds a property or changes the elements.
              </span>
            }
          >
            <Forest key={family[0]} family={family} selected={selected} />
          </Pane>
          <Pane title="Shape">
            <ShapeDetails key={selected} index={selected} />
          </Pane>
        </div>
      </div>
    </main>
  );
}
