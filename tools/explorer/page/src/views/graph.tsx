// The graph at full size, between the passes and what they had to say.
import { run } from '../data';
import { counted } from '../format';
import { changeSigns } from '../graph/drawing';
import { currentStep, GraphControls, GraphPane, PassSlider } from '../graph/graph_pane';
import { detailText, inputsOf, nodeOf, usersOf, type Change, type Snapshot } from '../graph/history';
import { nameOf, placeOf } from '../model';
import { Tag } from '../parts/code';
import { Empty, useFirst } from '../parts/controls';
import { Lines } from '../parts/lines';
import { sourceLines } from '../parts/listings';
import { update } from '../route';
import type { Selection, Subject } from '../selection';
import { groupBy, unique } from '../util';
import { Pane, whyMissing, WithSubject } from './subject';

function ChangeCounts({ snapshot }: { snapshot: Snapshot }) {
  if (!snapshot.before) return <span class="muted">{counted(snapshot.nodes.size, 'node')}</span>;
  const groups = groupBy(snapshot.changes.values(), (change) => change);
  return (
    <span class="counts">
      {(['added', 'removed', 'replaced', 'moved'] as const).map(
        (change) =>
          groups.has(change) && (
            <span class={change} title={change}>
              {changeSigns[change]}
              {groups.get(change)!.length}
            </span>
          ),
      )}
    </span>
  );
}

function Passes({ subject }: { subject: Subject }) {
  return (
    <ol class="passes scrolls">
      {subject.history.snapshots.map((snapshot, step) => (
        <li>
          <button
            aria-current={step === currentStep(subject)}
            title={run.glossary.passes[snapshot.pass]}
            onClick={() => update({ step })}
          >
            <span class={snapshot.before && snapshot.changes.size === 0 ? 'muted' : ''}>{snapshot.pass}</span>
            <ChangeCounts snapshot={snapshot} />
          </button>
        </li>
      ))}
    </ol>
  );
}

function Legend() {
  return (
    <ul class="legend">
      {['control', 'effect', 'value', 'state'].map((kind) => (
        <li>
          <svg width="30" height="10">
            <path class={`edge ${kind}`} d="M0,5H29" />
          </svg>
          {kind}
        </li>
      ))}
      {(Object.keys(changeSigns) as Change[]).map((change) => (
        <li class="counts">
          <span class={change}>{changeSigns[change]}</span>
          {change}
        </li>
      ))}
    </ul>
  );
}

function Remarks({ subject }: { subject: Subject }) {
  const step = currentStep(subject);
  const { pass } = subject.history.snapshots[step];
  const [remarks, more] = useFirst(
    subject.listings!.remarks.filter((remark) => remark.step === step),
    50,
  );
  return (
    <div class="remarks scrolls">
      <p>
        <b>{pass}</b>:{' '}
        {run.glossary.passes[pass] ??
          (step === 0 ? 'makes the graph from bytecode and feedback, and inlines as it goes' : 'a plugin')}
      </p>
      {remarks.map(({ isDone, text, spot }) => (
        <button onClick={() => update({ sel: `bytecode.${spot.fn}.${spot.offset}` })}>
          <Tag kind={isDone ? 'done' : 'missed'}>{isDone ? 'done' : 'missed'}</Tag>
          <span>
            {text} <span class="muted">{placeOf(spot)}</span>
          </span>
        </button>
      ))}
      {more}
    </div>
  );
}

function NodeDetails({ subject, selection }: { subject: Subject; selection: Selection }) {
  const { snapshots } = subject.history;
  const snapshot = snapshots[currentStep(subject)];
  const node = nodeOf(snapshot, selection.node ?? -1) ?? subject.history.nodes.get(selection.node ?? -1);
  if (!node) return <Empty>Select a node to see its type, its edges and its life.</Empty>;
  const links = (ids: number[]) =>
    unique(ids).map((id) => (
      <button onClick={() => update({ sel: `node.${id}` })}>
        n{id} {nodeOf(snapshot, id)?.op}
      </button>
    ));
  const life = snapshots.flatMap((other, step) => {
    const change = step === 0 ? other.nodes.has(node.id) && 'made' : other.changes.get(node.id);
    return change ? (
      <button onClick={() => update({ step })}>
        {change} by {other.pass}
      </button>
    ) : (
      []
    );
  });
  const callers = [];
  for (let inlining = node.inlining; inlining !== 0; inlining = subject.inlinings[inlining][1])
    callers.push(nameOf(subject.inlinings[inlining][0]));
  return (
    <dl class="details scrolls">
      <dt>n{node.id}</dt>
      <dd>
        <code>
          <b>{node.op}</b>
          {detailText(snapshot, node, true)}
        </code>
      </dd>
      <dt>Meaning</dt>
      <dd>{run.glossary.nodes[node.op]}</dd>
      {node.type && (
        <>
          <dt>Type</dt>
          <dd>
            <code>{node.type}</code>
          </dd>
        </>
      )}
      <dt>From</dt>
      <dd>{[...callers, nameOf(subject.fn)].join(', inlined in ')}</dd>
      <dt>Inputs</dt>
      <dd>{links(inputsOf(snapshot, node))}</dd>
      <dt>Users</dt>
      <dd>{links(usersOf(snapshot, node.id))}</dd>
      <dt>Life</dt>
      <dd>{life}</dd>
    </dl>
  );
}

export function GraphView() {
  return (
    <WithSubject>
      {(subject, selection) =>
        subject.history.snapshots.length === 0 ? (
          <Empty>There is no graph. {whyMissing(subject, 2)}</Empty>
        ) : (
          <div class="columns graph-view">
            <div class="column left">
              <Pane title="Passes">
                <Passes subject={subject} />
                <Legend />
              </Pane>
            </div>
            <div class="column">
              <Pane
                title="Graph"
                extra={
                  <>
                    <PassSlider subject={subject} />
                    <GraphControls subject={subject} selection={selection} />
                  </>
                }
              >
                <GraphPane subject={subject} selection={selection} />
              </Pane>
            </div>
            <div class="column right">
              <Pane title="Source">
                <Lines
                  label="Source"
                  makeLines={(columns) => sourceLines(subject, selection, columns)}
                  selected={selection.id}
                />
              </Pane>
              <Pane title="Remarks">
                <Remarks subject={subject} />
              </Pane>
              <Pane title="Node">
                <NodeDetails subject={subject} selection={selection} />
              </Pane>
            </div>
          </div>
        )
      }
    </WithSubject>
  );
}
