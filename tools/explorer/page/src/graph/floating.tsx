// The sea of nodes as it is: each node on its own, held only by its edges.
import { characterWidth, classes } from '../util';
import { changeSigns, isShown, labelOf, nodeClasses, NodeText, type Drawing, type Scene } from './drawing';
import { blocksWithRemoved, inputsOf, isGone, nodeOf, usersOf, type Node, type Snapshot } from './history';
import { edgeKey, type Box, type Layout, type LayoutRequest } from './layout';
import { pathBack, place } from './placement';

const kHeight = 24;
const kPadding = 11;
const kLongestLabel = 36;
// In a graph with more nodes, long edges have no say in the layout, since each would add a box to every layer.
const kManyNodes = 150;
const kLongEdge = 10;

/** The nodes that are at most two edges away. */
export function neighbourhood(snapshot: Snapshot, centre: number, showsStates: boolean): Set<number> {
  const around = (id: number) =>
    [...inputsOf(snapshot, nodeOf(snapshot, id)!), ...usersOf(snapshot, id)].filter((other) =>
      isShown(nodeOf(snapshot, other), showsStates),
    );
  const near = around(centre);
  return new Set([centre, ...near, ...near.flatMap(around)]);
}

function shownNodes(snapshot: Snapshot, showsStates: boolean, only?: Set<number>): Node[] {
  return blocksWithRemoved(snapshot)
    .flatMap((block) => block.nodes.map((id) => nodeOf(snapshot, id)!))
    .filter((node) => isShown(node, showsStates) && (!only || only.has(node.id)));
}

function edgesOf(snapshot: Snapshot, nodes: Node[]) {
  const shown = new Set(nodes.map((node) => node.id));
  const edges = nodes.flatMap((node) => {
    const joinsPaths = node.op === 'Merge' || node.op === 'Loop';
    const startsLoop = nodeOf(snapshot, node.op === 'Phi' ? node.control : node.id)?.op === 'Loop';
    const kindOf = (id: number) =>
      joinsPaths ? 'control' : nodeOf(snapshot, id)?.kind === 'state' ? 'state' : 'value';
    const inputs = node.inputs.map((from, i) => ({
      from,
      to: node.id,
      kind: kindOf(from),
      isBack: startsLoop && i > 0,
    }));
    const isControl = node.kind === 'control' && nodeOf(snapshot, node.control)?.kind === 'control';
    return [...inputs, { from: node.control, to: node.id, kind: isControl ? 'control' : 'effect', isBack: false }];
  });
  return edges.filter(({ from, to }) => shown.has(from) && from !== to);
}

export function requestFloating(epoch: Snapshot[], showsStates: boolean, only?: Set<number>): LayoutRequest {
  const boxes = new Map<number, LayoutRequest['boxes'][number]>();
  const edges = new Map<string, LayoutRequest['edges'][number]>();
  for (const snapshot of epoch) {
    const nodes = shownNodes(snapshot, showsStates, only);
    for (const node of nodes) {
      const width = labelOf(snapshot, node, showsStates, kLongestLabel).length * characterWidth() + 2 * kPadding;
      boxes.set(node.id, { id: node.id, width: Math.max(width, boxes.get(node.id)?.width ?? 0), height: kHeight });
    }
    const order = new Map(nodes.map((node, i) => [node.id, i]));
    for (const { from, to, kind, isBack } of edgesOf(snapshot, nodes)) {
      const isChain = kind === 'control' || kind === 'effect';
      const isLong = nodes.length > kManyNodes && order.get(to)! - order.get(from)! > kLongEdge;
      const isNeeded =
        isChain && !(isLong && nodeOf(snapshot, to)!.op === 'Merge' && nodeOf(snapshot, to)!.inputs.at(-1) !== from);
      if (!isBack && (isNeeded || !isLong)) edges.set(edgeKey(from, to), { from, to, weight: isChain ? 6 : 1 });
    }
  }
  return { boxes: [...boxes.values()], groups: [], edges: [...edges.values()], gap: 16 };
}

function Outline({ node, box }: { node: Node; box: Box }) {
  const { x, y, width, height } = box;
  if (node.kind === 'guard') {
    const [tip, half] = [8, height / 2];
    return (
      <path
        class="shape"
        d={`M${x},${y + half}l${tip},${-half}h${width - 2 * tip}l${tip},${half}l${-tip},${half}H${x + tip}z`}
      />
    );
  }
  return <rect class="shape" {...box} rx={node.kind === 'value' ? height / 2 : node.kind === 'pinned' ? 7 : 1} />;
}

export function drawFloating(scene: Scene, layout: Layout, only?: Set<number>): Drawing {
  const { snapshot, showsStates, selection } = scene;
  const nodes = shownNodes(snapshot, showsStates, only);
  const edges = edgesOf(snapshot, nodes);
  const items = nodes.map(({ id }) => ({ id, height: kHeight }));
  const { boxes, pathDown, ...size } = place(layout, items, edges, 28, 44);
  const content = (
    <>
      {edges.map(({ from, to, kind, isBack }) => {
        const [source, target] = [boxes.get(from)!, boxes.get(to)!];
        const path =
          source.y > target.y
            ? pathBack(source, target, Math.min(source.x, target.x) - 18 - (to % 4) * 6)
            : pathDown(from, to);
        const isLong = !isBack && !layout.routes.has(edgeKey(from, to));
        const isSelected = from === selection.node || to === selection.node;
        return (
          <path
            class={classes('edge', kind, isGone(snapshot, to) && 'removed', isLong && 'long', isSelected && 'selected')}
            d={path}
          />
        );
      })}
      {nodes.map((node) => {
        const [box, change] = [boxes.get(node.id)!, snapshot.changes.get(node.id)];
        const textWidth = labelOf(snapshot, node, showsStates, kLongestLabel).length * characterWidth();
        return (
          <g key={node.id} class={nodeClasses(scene, node)} data-node={node.id}>
            <Outline node={node} box={box} />
            <NodeText
              scene={scene}
              id={node.id}
              x={box.x + (box.width - textWidth) / 2}
              y={box.y + kHeight / 2}
              length={kLongestLabel}
            />
            {change && <circle class="badge" cx={box.x + 2} cy={box.y + 1} r="7" />}
            {change && (
              <text class="sign" x={box.x + 2} y={box.y + 1} text-anchor="middle">
                {changeSigns[change]}
              </text>
            )}
          </g>
        );
      })}
    </>
  );
  return { ...size, content };
}
