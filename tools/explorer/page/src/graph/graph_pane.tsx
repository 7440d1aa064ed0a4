// The graph after one pass, with its controls.
import { useMemo } from 'preact/hooks';
import { counted } from '../format';
import { Choice, Empty, Toggle } from '../parts/controls';
import { indexIn, route, update } from '../route';
import type { Selection, Subject } from '../selection';
import { clamp, useKeys, useLoaded } from '../util';
import { Arrowheads, isShown, type Scene } from './drawing';
import { drawFloating, neighbourhood, requestFloating } from './floating';
import { blocksWithRemoved, detailText, inputsOf, nodeOf, usersOf, type Snapshot } from './history';
import { layOut } from './layout';
import { drawScheduled, requestScheduled } from './scheduled';
import { Viewport } from './viewport';

const isLowered = (snapshot: Snapshot) => snapshot.pass === 'lower';

/** Unless another is asked for, the last that is not lowered. */
export function currentStep({ history: { snapshots } }: Subject): number {
  return indexIn(snapshots, 'step') ?? snapshots.findLastIndex((snapshot) => !isLowered(snapshot));
}

export function PassSlider({ subject }: { subject: Subject }) {
  const { snapshots } = subject.history;
  const step = currentStep(subject);
  const move = (by: number) => update({ step: clamp(step + by, 0, snapshots.length - 1) });
  useKeys({ '[': () => move(-1), ']': () => move(1) });
  return (
    <label class="slider">
      <input
        type="range"
        aria-label="Pass"
        aria-valuetext={snapshots[step].pass}
        min={0}
        max={snapshots.length - 1}
        value={step}
        onInput={(event) => update({ step: event.currentTarget.value })}
      />
      <span>
        after <b>{snapshots[step].pass}</b>
      </span>
    </label>
  );
}

/** The nodes in the order of the schedule. */
function orderOf(snapshot: Snapshot): number[] {
  return blocksWithRemoved(snapshot)
    .flatMap((block) => block.nodes)
    .filter((id) => isShown(nodeOf(snapshot, id), route.states !== undefined));
}

function findNodes(snapshot: Snapshot): number[] {
  const wanted = route.find?.trim().toLowerCase();
  if (!wanted) return [];
  return orderOf(snapshot).filter((id) => {
    const node = nodeOf(snapshot, id)!;
    const text = `${node.op}${detailText(snapshot, node, false)} : ${node.type}`;
    return /^n\d+$/.test(wanted) ? wanted === `n${id}` : text.toLowerCase().includes(wanted);
  });
}

export function GraphControls({ subject, selection }: { subject: Subject; selection: Selection }) {
  const snapshot = subject.history.snapshots[currentStep(subject)];
  const found = findNodes(snapshot);
  const canFocus = route.focus !== undefined || nodeOf(snapshot, selection.node ?? -1) !== undefined;
  const toggleFocus = () => canFocus && update({ focus: route.focus === undefined ? selection.node : undefined });
  useKeys({ n: toggleFocus });
  return (
    <>
      <Choice label="Layout" name="mode" options={['scheduled', 'floating']} />
      <Toggle name="states" title="Show what each guard keeps for the deoptimizer">
        Frame states
      </Toggle>
      <button
        aria-pressed={route.focus !== undefined}
        disabled={!canFocus}
        title="Show only what is near the selected node (n)"
        onClick={toggleFocus}
      >
        Neighbours
      </button>
      <input
        type="search"
        aria-label="Find nodes"
        placeholder="Find nodes"
        value={route.find ?? ''}
        onInput={(event) => update({ find: event.currentTarget.value })}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && found.length > 0)
            update({ sel: `node.${found[(found.indexOf(selection.node ?? -1) + 1) % found.length]}` });
        }}
      />
      {route.find && (
        <span class="muted" role="status">
          {counted(found.length, 'node')}
        </span>
      )}
    </>
  );
}

function moveSelection(snapshot: Snapshot, selection: Selection, event: KeyboardEvent) {
  const order = orderOf(snapshot);
  const index = order.indexOf(selection.node ?? -1);
  const node = nodeOf(snapshot, order[index]);
  const moves: Record<string, (() => number[]) | undefined> = {
    ArrowDown: () => [order[index + 1]],
    ArrowUp: () => [order[index - 1]],
    ArrowLeft: () => (node ? inputsOf(snapshot, node) : []),
    ArrowRight: () => (node ? usersOf(snapshot, node.id) : []),
  };
  const candidates = moves[event.key]?.();
  if (!candidates) return;
  event.preventDefault();
  const next = candidates.find((id) => order.includes(id));
  if (next !== undefined) update({ sel: `node.${next}` });
}

export function GraphPane({ subject, selection }: { subject: Subject; selection: Selection }) {
  const { snapshots } = subject.history;
  const step = currentStep(subject);
  const snapshot = snapshots[step];
  const showsStates = route.states !== undefined;
  const centre = nodeOf(snapshot, Number(route.focus))?.id;
  const only = useMemo(
    () => (centre === undefined ? undefined : neighbourhood(snapshot, centre, showsStates)),
    [snapshot, centre, showsStates],
  );
  const floats = route.mode === 'floating' || only !== undefined;

  // Lowering changes nearly every node, so it is laid out by itself.
  const isAlone = only !== undefined || isLowered(snapshot);
  const epoch = isAlone
    ? [snapshot]
    : snapshots.filter((other) => !isLowered(other) && (other.changes.size > 0 || other.before?.changes.size !== 0));
  const layoutKey = [subject.compile, isAlone && step, floats, showsStates, centre].join();
  const layout = useLoaded(layoutKey, () =>
    layOut(floats ? requestFloating(epoch, showsStates, only) : requestScheduled(epoch, showsStates)),
  );
  if (!layout) return <Empty>Laying out {counted(snapshot.nodes.size, 'node')}…</Empty>;

  const scene: Scene = { snapshot, showsStates, selection, matches: new Set(findNodes(snapshot)) };
  const drawing = floats ? drawFloating(scene, layout, only) : drawScheduled(scene, layout);
  return (
    <Viewport
      label="Graph"
      picture={drawing}
      reveal={{
        key: `${selection.id} ${layoutKey}`,
        selectors: ['.node.selected', '.node.linked', `[data-node="${centre ?? snapshot.blocks[0].id}"]`],
      }}
      onPick={(target) => {
        const id = target.closest<SVGElement>('[data-node]')?.dataset.node;
        if (id) update({ sel: `node.${id}` });
      }}
      onKeyDown={(event) => moveSelection(snapshot, selection, event)}
    >
      <Arrowheads />
      {drawing.content}
    </Viewport>
  );
}
