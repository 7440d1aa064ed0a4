// The graph as blocks of nodes in the order that they run. The chain of effects runs down the left of each block, and
// values arc down its right.
import { characterWidth, groupBy, max } from '../util';
import { changeSigns, isShown, labelOf, nodeClasses, NodeText, type Drawing, type Scene } from './drawing';
import { blocksWithRemoved, isGone, isLink, nodeOf, usersOf, type Block, type Snapshot } from './history';
import { edgeKey, type Box, type Layout, type LayoutRequest } from './layout';
import { pathBack, place } from './placement';

const kRow = 18;
const kPadding = 4;
const kLeft = 36;
const kRight = 34;
const kLongestLabel = 54;

function shownBlocks(snapshot: Snapshot, showsStates: boolean): Block[] {
  return blocksWithRemoved(snapshot).map((block) => ({
    ...block,
    nodes: block.nodes.filter((id) => isShown(nodeOf(snapshot, id), showsStates)),
  }));
}

function sizeOf(snapshot: Snapshot, block: Block, showsStates: boolean) {
  const lengths = block.nodes.map((id) => labelOf(snapshot, nodeOf(snapshot, id)!, showsStates, kLongestLabel).length);
  return { width: kLeft + max(lengths) * characterWidth() + kRight, height: block.nodes.length * kRow + 2 * kPadding };
}

/** With whether each goes back to the header of a loop. */
function edgesOf(snapshot: Snapshot, blocks: Block[]) {
  const ids = new Set(blocks.map((block) => block.id));
  const orderIn = (list: Block[] = []) => new Map(list.map((block, i) => [block.id, i]));
  const [now, before] = [orderIn(snapshot.blocks), orderIn(snapshot.before?.blocks)];
  const edgesIn = (list: Block[], order: Map<number, number>, isRemoved: boolean) =>
    list.flatMap(({ id: from, successors }) =>
      successors.map((to) => ({ from, to, isBack: order.get(to)! <= order.get(from)!, isRemoved })),
    );
  const removed = edgesIn(snapshot.before?.blocks ?? [], before, true).filter(
    ({ from, to }) => ids.has(from) && ids.has(to) && !(now.has(from) && now.has(to)),
  );
  return [...edgesIn(snapshot.blocks, now, false), ...removed];
}

export function requestScheduled(epoch: Snapshot[], showsStates: boolean): LayoutRequest {
  const boxes = new Map<number, LayoutRequest['boxes'][number]>();
  const groups = new Map<number, LayoutRequest['groups'][number]>();
  const edges = new Map<string, LayoutRequest['edges'][number]>();
  const orNone = (loop: number) => (loop < 0 ? undefined : loop);
  for (const snapshot of epoch) {
    const blocks = shownBlocks(snapshot, showsStates);
    for (const block of blocks) {
      const { width, height } = sizeOf(snapshot, block, showsStates);
      const old = boxes.get(block.id) ?? { width, height };
      const size = { width: Math.max(width, old.width), height: Math.max(height, old.height) };
      boxes.set(block.id, { id: block.id, ...size, group: orNone(block.loop) });
      if (block.loop === block.id) groups.set(block.id, { id: block.id, group: orNone(block.outerLoop) });
    }
    // The usual path is the one to keep straight.
    const isLikely = new Set(blocks.filter((block) => block.frequency >= 0.5).map((block) => block.id));
    for (const { from, to, isBack } of edgesOf(snapshot, blocks))
      if (!isBack) edges.set(edgeKey(from, to), { from, to, weight: isLikely.has(from) && isLikely.has(to) ? 8 : 1 });
  }
  return {
    boxes: [...boxes.values()],
    groups: [...groups.values()],
    edges: [...edges.values()],
    gap: 36,
  };
}

/** A frame around each loop, wider for each loop in it. Outer ones come first. */
function loopFrames(blocks: Block[], boxes: Map<number, Box>): Map<number, Box> {
  const frames = new Map<number, Box>();
  const headers = blocks.filter((block) => block.loop === block.id);
  const members = groupBy(blocks, (block) => block.loop);
  for (const { id } of headers.toReversed()) {
    const inner = headers.filter((header) => header.outerLoop === id).map((header) => frames.get(header.id)!);
    const parts = [...members.get(id)!.map((block) => boxes.get(block.id)!), ...inner];
    const x =
      -max(
        parts.map((box) => -box.x),
        -Infinity,
      ) - 26;
    const y =
      -max(
        parts.map((box) => -box.y),
        -Infinity,
      ) - 20;
    const width = max(parts.map((box) => box.x + box.width)) + 12 - x;
    frames.set(id, { x, y, width, height: max(parts.map((box) => box.y + box.height)) + 10 - y });
  }
  return new Map([...frames].reverse());
}

const rowY = (box: Box, row: number) => box.y + kPadding + (row + 0.5) * kRow;

function arc(x1: number, y1: number, x2: number, y2: number) {
  const bulge = Math.min(8 + Math.abs(y2 - y1) / 7, y1 === y2 || x1 !== x2 ? 120 : kRight);
  const far = Math.max(x1, x2) + bulge;
  return `M${x1},${y1}C${far},${y1} ${far},${y2} ${x2},${y2}`;
}

function BlockView({ scene, block, box }: { scene: Scene; block: Block; box: Box }) {
  const { snapshot } = scene;
  const rows = new Map(block.nodes.map((id, row) => [id, row]));
  const nodes = block.nodes.map((id) => nodeOf(snapshot, id)!);
  const lastLink = nodes.findLastIndex(isLink);
  const port = box.x + box.width - kRight + 5;
  const arcs = nodes.flatMap((node, row) =>
    isGone(snapshot, node.id) || node.op === 'Phi' || (node.kind === 'control' && row === 0)
      ? []
      : node.inputs.filter((id) => rows.has(id)).map((id) => arc(port, rowY(box, rows.get(id)!), port, rowY(box, row))),
  );
  return (
    <g class={isGone(snapshot, block.id) ? 'block removed' : 'block'}>
      <rect class="frame" {...box} rx="6" />
      {nodes.map((node, row) => {
        const [y, change] = [rowY(box, row), snapshot.changes.get(node.id)];
        return (
          <g key={node.id} class={nodeClasses(scene, node)} data-node={node.id}>
            <rect class="row" x={box.x + 2} y={y - kRow / 2} width={box.width - 4} height={kRow} rx="3" />
            {change && (
              <text class="sign" x={box.x + 6} y={y}>
                {changeSigns[change]}
              </text>
            )}
            {node.kind === 'guard' && <path class="link" d={`M${box.x + 25},${y - 5}l5,5l-5,5l-5,-5z`} />}
            {(node.kind === 'effect' || node.kind === 'control') && (
              <rect class="link" x={box.x + 21.5} y={y - 3.5} width="7" height="7" />
            )}
            {node.kind === 'pinned' && <circle class="link" cx={box.x + 25} cy={y} r="3" />}
            <NodeText scene={scene} id={node.id} x={box.x + kLeft} y={y} length={kLongestLabel} />
          </g>
        );
      })}
      {lastLink > 0 && <path class="edge effect rail" d={`M${box.x + 25},${rowY(box, 0)}V${rowY(box, lastLink)}`} />}
      <path class="edge value local" d={arcs.join('')} />
    </g>
  );
}

export function drawScheduled(scene: Scene, layout: Layout): Drawing {
  const { snapshot, showsStates, selection } = scene;
  const blocks = shownBlocks(snapshot, showsStates);
  const edges = edgesOf(snapshot, blocks);
  const outerLoops = new Map(blocks.map((block) => [block.id, block.outerLoop]));
  const depthOf = (loop = -1): number => (loop < 0 ? 0 : 1 + depthOf(outerLoops.get(loop)));
  const items = blocks.map(({ id, nodes, loop }) => ({
    id,
    height: nodes.length * kRow + 2 * kPadding,
    above: loop === id ? 18 : 0,
    below: 6 * depthOf(loop),
  }));
  const sideMargin = 16 + 26 * max(blocks.map((block) => depthOf(block.loop)));
  const { boxes, pathDown, ...size } = place(
    layout,
    items,
    edges.filter(({ isBack }) => !isBack),
    30,
    sideMargin,
  );
  const frames = loopFrames(snapshot.blocks, boxes);

  // Only the selected node's edges are drawn between blocks, since all of them would hide the blocks.
  const ports = new Map(
    blocks.flatMap((block) => {
      const box = boxes.get(block.id)!;
      return block.nodes.map((id, row) => [id, [box.x + box.width - kRight + 5, rowY(box, row)] as const]);
    }),
  );
  const node = snapshot.nodes.get(selection.node ?? -1);
  const users = node ? usersOf(snapshot, node.id).filter((id) => snapshot.nodes.get(id)!.inputs.includes(node.id)) : [];
  const uses = node ? [...node.inputs.map((id) => [id, node.id]), ...users.map((id) => [node.id, id])] : [];
  const valueEdges = uses.filter(([from, to]) => ports.has(from) && ports.has(to) && !boxes.has(to));

  const content = (
    <>
      {[...frames.values()].map((frame) => (
        <g class="loop">
          <rect {...frame} rx="12" />
          <text x={frame.x + 10} y={frame.y + 11}>
            ↻ loop
          </text>
        </g>
      ))}
      {edges.map(({ from, to, isBack, isRemoved }) => {
        const [source, target] = [boxes.get(from)!, boxes.get(to)!];
        const path = isBack
          ? pathBack(source, target, (frames.get(to)?.x ?? Math.min(source.x, target.x) - 26) + 8)
          : pathDown(from, to);
        return <path class={isRemoved ? 'edge control removed' : 'edge control'} d={path} />;
      })}
      {blocks.map((block) => (
        <BlockView key={block.id} scene={scene} block={block} box={boxes.get(block.id)!} />
      ))}
      {valueEdges.map(([from, to]) => (
        <path class="edge value selected" d={arc(...ports.get(from)!, ...ports.get(to)!)} />
      ))}
    </>
  );
  return { ...size, content };
}
