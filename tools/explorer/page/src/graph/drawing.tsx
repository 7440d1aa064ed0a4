// What the scheduled and the floating view share.
import type { ComponentChildren } from 'preact';
import { run } from '../data';
import { shortened } from '../format';
import type { Selection } from '../selection';
import { classes } from '../util';
import { detailText, nodeOf, operandText, type Change, type Node, type Snapshot } from './history';

export interface Scene {
  snapshot: Snapshot;
  showsStates: boolean;
  selection: Selection;
  matches: Set<number>;
}

export interface Drawing {
  width: number;
  height: number;
  content: ComponentChildren;
}

export const changeSigns: Record<Change, string> = {
  added: '+',
  removed: '−',
  replaced: '→',
  changed: '~',
  moved: '↑',
};

export const isShown = (node: Node | undefined, showsStates: boolean) =>
  node !== undefined && node.kind !== 'constant' && (showsStates || node.kind !== 'state');

/** The text of a node, in the parts that are styled apart, cut to fit a length. */
export function labelOf(snapshot: Snapshot, node: Node, showsStates: boolean, length: number) {
  const change = snapshot.changes.get(node.id);
  const name = `n${node.id} `;
  const replacement =
    change === 'replaced' ? ` → ${shortened(operandText(snapshot, snapshot.replacements.get(node.id)!), 14)}` : '';
  const detail = shortened(
    detailText(snapshot, node, showsStates),
    length - name.length - node.op.length - replacement.length,
  );
  return { name, detail, replacement, length: name.length + node.op.length + detail.length + replacement.length };
}

export function nodeClasses({ snapshot, selection, matches }: Scene, node: Node): string {
  const mark = selection.ofOrigin(node, node.id, `node.${node.id}`);
  return classes('node', node.kind, snapshot.changes.get(node.id), mark, matches.has(node.id) && 'match');
}

export function NodeText(props: { scene: Scene; id: number; x: number; y: number; length: number }) {
  const { snapshot, showsStates } = props.scene;
  const node = nodeOf(snapshot, props.id)!;
  const { name, detail, replacement } = labelOf(snapshot, node, showsStates, props.length);
  return (
    <text x={props.x} y={props.y}>
      <title>{`${node.op}${detailText(snapshot, node, true)}${node.type && ` : ${node.type}`}\n${run.glossary.nodes[node.op]}`}</title>
      <tspan class="id">{name}</tspan>
      <tspan class="op">{node.op}</tspan>
      <tspan class="detail">{detail}</tspan>
      {replacement && <tspan class="replacement">{replacement}</tspan>}
    </text>
  );
}

export function Arrowheads() {
  return (
    <defs>
      {['control', 'effect', 'value', 'state'].map((kind) => (
        <marker
          id={`arrow-${kind}`}
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerUnits="userSpaceOnUse"
          markerWidth={kind === 'control' ? 10 : 7}
          markerHeight={kind === 'control' ? 10 : 7}
          orient="auto"
        >
          <path class={`arrowhead ${kind}`} d="M0,0L8,4L0,8z" />
        </marker>
      ))}
    </defs>
  );
}
