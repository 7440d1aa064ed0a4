import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';
import { edgeKey, type Layout, type LayoutRequest } from './layout';

// Past this many boxes, good ranks and few crossings take too long to find.
const kManyBoxes = 400;

function place({ boxes, groups, edges, gap }: LayoutRequest): Layout {
  const isLarge = boxes.length > kManyBoxes;
  const isGrouped = groups.length > 0 && !isLarge;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: isGrouped });
  graph.setGraph({
    nodesep: gap,
    edgesep: 14,
    rankalign: 'top',
    ranker: isLarge ? 'tight-tree' : 'network-simplex',
  });
  for (const { id, width, height } of boxes) graph.setNode(`b${id}`, { width, height });
  if (isGrouped) {
    for (const { id } of groups) graph.setNode(`g${id}`, { width: 0, height: 0 });
    for (const { id, group } of groups) if (group !== undefined) graph.setParent(`g${id}`, `g${group}`);
    for (const { id, group } of boxes) if (group !== undefined) graph.setParent(`b${id}`, `g${group}`);
  }
  for (const { from, to, weight } of edges) graph.setEdge(`b${from}`, `b${to}`, { weight });
  layout(graph, { useDynamic: false, disableOptimalOrderHeuristic: isLarge });

  return {
    boxes: new Map(
      boxes.map(({ id, width, height }) => {
        const { x, y } = graph.node(`b${id}`);
        return [id, { x: x! - width / 2, y: y! - height / 2, width, height }];
      }),
    ),
    routes: new Map(edges.map(({ from, to }) => [edgeKey(from, to), graph.edge(`b${from}`, `b${to}`).points!])),
  };
}

onmessage = ({ data }: MessageEvent<LayoutRequest>) => postMessage(place(data));
