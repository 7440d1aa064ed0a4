// The story of each deoptimization, from the guess to the compile that learnt from it.
import type { ComponentChildren } from 'preact';
import { run, tierNames, type Deopt, type Frame, type Spot } from '../data';
import { counted, duration, listed } from '../format';
import { detailText, type Node } from '../graph/history';
import * as model from '../model';
import { SourceLine, SpotLink, Tag, TierTag } from '../parts/code';
import { Empty, Index, useFirst } from '../parts/controls';
import { linkTo, route } from '../route';
import { instructionAt, loadSubject, type Subject } from '../selection';
import { unique, useLoaded } from '../util';

function Chapter({ title, isWide, children }: { title: string; isWide?: boolean; children: ComponentChildren }) {
  return (
    <li class={isWide ? 'card wide' : 'card'}>
      <h2>{title}</h2>
      {children}
    </li>
  );
}

function Place({ spot, compile }: { spot: Spot; compile?: number }) {
  return (
    <p class="place">
      <SourceLine spot={spot} reach={40} />
      <SpotLink spot={spot} compile={compile} />
    </p>
  );
}

function Registers({ frame }: { frame: Frame }) {
  return (
    <dl class="registers">
      {frame.registers.map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </>
      ))}
    </dl>
  );
}

/** The nodes that the builder made for an instruction, in its first copy or in the one that is given. */
function nodesFor(subject: Subject, spot: Spot, inlining?: number): Node[] {
  const built = subject.history.snapshots.at(0);
  const nodes = (built?.blocks ?? [])
    .flatMap((block) => block.nodes.map((id) => built!.nodes.get(id)!))
    .filter(
      (node) => subject.inlinings[node.inlining][0] === spot.fn && node.offset === spot.offset && node.kind !== 'state',
    );
  return nodes.filter((node) => node.inlining === (inlining ?? nodes[0].inlining));
}

function NodeList({ subject, nodes, reason }: { subject: Subject; nodes: Node[]; reason?: string }) {
  const kMost = 12;
  const [built] = subject.history.snapshots;
  return (
    <div class="listing">
      {nodes.slice(0, kMost).map((node) => (
        <a
          class={node.exitReason === reason ? 'failed' : ''}
          href={linkTo({ view: 'graph', compile: subject.compile, step: 0, sel: `node.${node.id}` })}
        >
          <span class="muted">n{node.id}</span> <span class="op">{node.op}</span>
          {detailText(built, node, false)}
        </a>
      ))}
      {nodes.length > kMost && <span class="muted">and {counted(nodes.length - kMost, 'more node')}</span>}
      {nodes.length === 0 && <span class="muted">{built ? 'no nodes' : 'its graph is left out'}</span>}
    </div>
  );
}

function Feedback({ subject, spot }: { subject: Subject; spot: Spot }) {
  const read = new Map(subject.listings?.feedback).get(spot.fn);
  const seen = new Map(read).get(spot.offset);
  const text = seen ?? (read ? 'this instruction records nothing' : 'not known');
  return (
    <div class="listing">
      <span>{instructionAt(subject.functions.get(spot.fn), spot.offset)?.[2]}</span>
      {(text || 'never ran').split('; ').map((part) => (
        <span class="feedback">{part}</span>
      ))}
    </div>
  );
}

function whatChanged(
  before: Node[],
  after: Node[],
  next: Subject,
  { reason, wasHoisted, calls: [spot] }: Deopt,
): string {
  if (!next.functions.has(spot.fn)) return `It did not inline ${model.nameOf(spot.fn)}.`;
  if (wasHoisted) return 'It left the guard inside the loop.';
  if (reason === 'unreached')
    return after.some((node) => node.exitReason === reason)
      ? 'It still leaves out a path from here.'
      : 'It compiled the path that had been left out.';
  const shapesIn = (nodes: Node[]) =>
    unique(nodes.filter(({ op }) => op.endsWith('Shape')).flatMap(({ payload }) => payload.split(' '))).map(
      (id) => `#${id}`,
    );
  if (reason === 'shape' && shapesIn(after).some((shape) => !shapesIn(before).includes(shape)))
    return `It is ready for ${listed(shapesIn(after))}${shapesIn(before).length > 0 ? `, instead of ${listed(shapesIn(before))}` : ''}.`;
  const guardsIn = (nodes: Node[]) =>
    nodes.filter((node) => node.exitReason === reason).map((node) => `${node.op}[${node.payload}]`.replace('[]', ''));
  const opsIn = (nodes: Node[]) => unique(nodes.filter((node) => node.kind !== 'control').map((node) => node.op));
  const dropped = unique(guardsIn(before)).filter((guard) => !guardsIn(after).includes(guard));
  const added = [
    ...unique(guardsIn(after)).filter((guard) => !guardsIn(before).includes(guard)),
    ...opsIn(after).filter((op) => !opsIn(before).includes(op)),
  ];
  const parts = [
    dropped.length > 0 && `dropped ${listed(dropped)}`,
    added.length > 0 && `added ${listed(added.slice(0, 4))}`,
  ].filter(Boolean);
  return parts.length > 0 ? `It ${parts.join(', and ')}.` : 'It has the same operations here.';
}

function NextCompile({ story, subject, next }: { story: model.Story; subject: Subject; next: Subject | null }) {
  const fn = model.nameOf(subject.fn);
  if (!next)
    return (
      <p>
        There was none: the run ended before <code>{fn}</code> was optimized again.
      </p>
    );
  const { tier, started, nodes } = run.compiles[next.compile!];
  const intro = (
    <>
      <a href={linkTo({ view: 'function', compile: next.compile })}>A new {tierNames[tier]} compile</a> began{' '}
      {duration(started - story.time)} later.
    </>
  );
  if (story.deopt === undefined || !next.listings || !subject.listings)
    return (
      <p>
        {intro} It saw the heap as it had become{nodes > 0 && `, and has ${counted(nodes, 'node')}`}.
      </p>
    );
  const deopt = run.deopts[story.deopt];
  const [before, after] = [nodesFor(subject, deopt.calls[0], deopt.inlining), nodesFor(next, deopt.calls[0])];
  return (
    <>
      <p>
        {intro} <b>{whatChanged(before, after, next, deopt)}</b>
      </p>
      {next.functions.has(deopt.calls[0].fn) && (
        <div class="pair">
          <Feedback subject={next} spot={deopt.calls[0]} />
          <NodeList subject={next} nodes={after} />
        </div>
      )}
    </>
  );
}

function RebuiltFrames({ deopt }: { deopt: Deopt }) {
  return (
    <>
      <p>
        The call went on in {counted(deopt.frames.length, 'interpreter frame')}, with these live registers.
        {deopt.objects > 0 &&
          ` Escape analysis had removed ${counted(deopt.objects, 'object')} that now had to be made.`}
      </p>
      <div class="frames">
        {deopt.frames.map((frame) => (
          <div class="frame">
            <p>
              <SpotLink spot={frame.spot} compile={deopt.compile} />{' '}
              <span class="muted">offset {frame.spot.offset}</span>
            </p>
            <Registers frame={frame} />
          </div>
        ))}
      </div>
    </>
  );
}

function FailedGuard({ deopt, subject }: { deopt: Deopt; subject: Subject }) {
  const [spot] = deopt.calls;
  const [guess, surprise] = model.guessOf(deopt.reason);
  const { operands } = deopt;
  const isExact = operands?.spot.fn === spot.fn;
  return (
    <>
      <Chapter title="The guess">
        <p>
          The compiler bet that {guess}.
          {deopt.wasHoisted && ' It moved the guard out of the loop, to run once before it.'}
        </p>
        <Place spot={spot} compile={deopt.compile} />
        <NodeList subject={subject} nodes={nodesFor(subject, spot, deopt.inlining)} reason={deopt.reason} />
      </Chapter>
      <Chapter title="The feedback behind it">
        <p>
          This is what had been recorded when the compile began,{' '}
          {duration(deopt.time - run.compiles[deopt.compile].started)} earlier.
        </p>
        <Feedback subject={subject} spot={spot} />
      </Chapter>
      <Chapter title="The value that broke it">
        <p>
          Then {surprise}.{' '}
          {operands?.registers.length
            ? `These were the operands of ${isExact ? 'this instruction' : 'the inlined call that led there'}${deopt.wasHoisted ? ' in the first iteration' : ''}:`
            : 'The values that it had at hand are in the frames.'}
        </p>
        {operands && operands.registers.length > 0 && (
          <div class="frame culprit">
            <p>
              <code>{instructionAt(subject.functions.get(operands.spot.fn), operands.spot.offset)?.[2]}</code>
            </p>
            <Registers frame={operands} />
          </div>
        )}
      </Chapter>
      <Chapter title="The frames rebuilt">
        <RebuiltFrames deopt={deopt} />
      </Chapter>
    </>
  );
}

function BrokenAssumption({ story }: { story: model.Story }) {
  const { reason, cause } = run.invalidations[story.invalidation!];
  const exit = run.deopts.find((deopt) => deopt.compile === story.compile && deopt.reason === 'invalidated');
  const isInstalled = run.compiles[story.compile].installed !== null;
  return (
    <>
      <Chapter title="The guess">
        <p>
          The code had no guard for this. It assumed that a part of the heap would stay as it was when it was compiled,
          and asked to be told otherwise.
        </p>
      </Chapter>
      <Chapter title="What broke it">
        <p>
          Then <b>{reason}</b>
          {cause ? ' here:' : '.'}
        </p>
        {cause && <Place spot={cause} />}
      </Chapter>
      <Chapter title="The frames rebuilt" isWide>
        {exit ? (
          <RebuiltFrames deopt={exit} />
        ) : (
          <p>None: the code was {isInstalled ? 'not running' : 'still being compiled'}, so it was just thrown away.</p>
        )}
      </Chapter>
    </>
  );
}

function StoryView({ story }: { story: model.Story }) {
  const { spot, tier, isOsr } = run.compiles[story.compile];
  const subjects = useLoaded(story.id, () => {
    const later = model
      .compilesOf(spot.fn)
      .filter((other) => model.isOptimized(other) && run.compiles[other].started > story.time);
    const next = later.find((other) => run.compiles[other].isOsr === isOsr) ?? later.at(0);
    return Promise.all([loadSubject(spot.fn, story.compile), next === undefined ? null : loadSubject(spot.fn, next)]);
  });
  return (
    <div class="page">
      <h1>
        <code>{model.nameOf(spot.fn)}</code> lost its <TierTag tier={tier} /> code at {duration(story.time)}
      </h1>
      {subjects && (
        <ol class="story">
          {story.deopt === undefined ? (
            <BrokenAssumption story={story} />
          ) : (
            <FailedGuard deopt={run.deopts[story.deopt]} subject={subjects[0]} />
          )}
          <Chapter title="What the next compile did differently" isWide>
            <NextCompile story={story} subject={subjects[0]} next={subjects[1]} />
          </Chapter>
        </ol>
      )}
    </div>
  );
}

export function DeoptsView() {
  const all = model.stories();
  const story = all.find(({ id }) => id === route.story) ?? all.at(0);
  const [shown, more] = useFirst(all, Math.max(200, story ? all.indexOf(story) + 1 : 0));
  if (!story) return <Empty>No guess failed in this run, so nothing was deoptimized.</Empty>;
  return (
    <main class="with-index">
      <Index label="Deoptimizations" current={story.id}>
        {shown.map((other) => (
          <a href={model.linkToStory(other)} aria-current={other === story}>
            <span>{model.nameOf(run.compiles[other.compile].spot.fn)}</span>
            <Tag kind={other.deopt === undefined ? 'assumption' : 'deopt'}>
              {other.deopt === undefined ? 'assumption' : run.deopts[other.deopt].reason}
            </Tag>
            <small>{duration(other.time)}</small>
          </a>
        ))}
        {more}
      </Index>
      <StoryView story={story} />
    </main>
  );
}
