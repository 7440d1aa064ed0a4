// Each function's tier over time, as a staircase, beside the time that it spent in each tier.
import { useState } from 'preact/hooks';
import { activityNames, run, tierNames } from '../data';
import { duration, percent } from '../format';
import * as model from '../model';
import { Card, Choice, useFirst } from '../parts/controls';
import { TimeAxis, TimeScale } from '../parts/time_axis';
import { linkTo, route, update } from '../route';
import { groupBy, max, once, sum, unique, useSize } from '../util';

const kRowHeight = 26;
const kChartHeight = 56;

const storiesByFunction = once(() => groupBy(model.stories(), (story) => run.compiles[story.compile].spot.fn));

/** The highest tier that a function had code for, from each time at which that changed. */
function tierChanges(fn: number): { time: number; tier: number }[] {
  const compiles = model.compilesOf(fn).map((compile) => run.compiles[compile]);
  const times = compiles.flatMap(({ installed, ended }) => (installed === null ? [] : [installed, ended ?? installed]));
  return unique([run.functions[fn].firstCall, ...times])
    .sort((a, b) => a - b)
    .map((time) => {
      const current = compiles.filter(
        ({ installed, ended }) => (installed ?? Infinity) <= time && time < (ended ?? Infinity),
      );
      return { time, tier: max(current.map((compile) => compile.tier)) };
    })
    .filter(({ tier }, i, all) => tier !== all[i - 1]?.tier);
}

function Staircase({ fn, scale }: { fn: number; scale: TimeScale }) {
  const kFloor = kRowHeight - 6;
  const changes = tierChanges(fn);
  return (
    <svg width={scale.width} height={kRowHeight}>
      {changes.map(({ time, tier }, i) => {
        const [x, height] = [scale.x(time), 3 + 5 * tier];
        return (
          <rect
            class={tierNames[tier]}
            x={x}
            y={kFloor - height}
            width={scale.x(changes[i + 1]?.time ?? Infinity) - x}
            height={height}
          >
            <title>{`${tierNames[tier]} from ${duration(time)}`}</title>
          </rect>
        );
      })}
      {model.compilesOf(fn).map((compile) => {
        const { tier, started, installed, ended, isOsr, milliseconds } = run.compiles[compile];
        const end = installed ?? ended ?? run.duration;
        const x = scale.x(started);
        return (
          end >= scale.from &&
          started <= scale.to && (
            <a href={linkTo({ view: 'function', fn, compile })} tabIndex={-1}>
              <title>{`${tierNames[tier]} compile${isOsr ? ' for a loop' : ''}, ${installed === null ? 'never installed' : duration(milliseconds)}`}</title>
              <rect
                class={`compile ${tierNames[tier]}`}
                x={x}
                y={kFloor + 1.5}
                width={Math.max(scale.x(end) - x, 3)}
                height="4"
                rx="2"
              />
            </a>
          )
        );
      })}
      {(storiesByFunction().get(fn) ?? [])
        .filter((story) => scale.has(story.time))
        .map((story) => (
          <a href={model.linkToStory(story)} tabIndex={-1}>
            <title>{`deoptimized at ${duration(story.time)}`}</title>
            <path class="deopt" d={`M${scale.x(story.time) - 5},1h10l-5,10z`} />
          </a>
        ))}
    </svg>
  );
}

/** What the samples found over time, with the collections above it. Dragging across it zooms in. */
function Activity({ scale }: { scale: TimeScale }) {
  const kTop = 10;
  const [drag, setDrag] = useState<[number, number]>();
  const xOf = (event: PointerEvent) => event.clientX - (event.currentTarget as Element).getBoundingClientRect().x;
  const bands = activityNames.map(() => '');
  run.activity.forEach(([start, samples], i) => {
    const [left, right] = [scale.x(start), scale.x(run.activity[i + 1]?.[0] ?? Infinity)];
    let y = kChartHeight;
    samples.forEach((count, activity) => {
      const height = (count / sum(samples)) * (kChartHeight - kTop);
      if (count > 0 && right > left) bands[activity] += `M${left},${y}H${right}V${(y -= height)}H${left}z`;
    });
  });
  const pauses = (isMajor: boolean) =>
    unique(
      run.collections
        .filter((collection) => collection.isMajor === isMajor && scale.has(collection.time))
        .map(({ time }) => `M${Math.round(scale.x(time))},${kTop - 2}v${isMajor ? -8 : -4}`),
    ).join('');
  return (
    <svg
      class="activity"
      width={scale.width}
      height={kChartHeight + 20}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag([xOf(event), xOf(event)]);
      }}
      onPointerMove={(event) => drag && setDrag([drag[0], xOf(event)])}
      onPointerUp={() => {
        const [from, to] = (drag ?? [0, 0]).toSorted((a, b) => a - b);
        if (to - from > 4) update({ from: scale.time(from).toFixed(3), to: scale.time(to).toFixed(3) });
        setDrag(undefined);
      }}
    >
      <TimeAxis scale={scale} y={kChartHeight} />
      {bands.map((band, activity) => (
        <path class={`band ${activityNames[activity]}`} d={band}>
          <title>{activityNames[activity]}</title>
        </path>
      ))}
      <path class="pause" d={pauses(false)} />
      <path class="pause major" d={pauses(true)} />
      {drag && <rect class="brush" x={Math.min(...drag)} width={Math.abs(drag[1] - drag[0])} height={kChartHeight} />}
    </svg>
  );
}

function Times({ samples, total }: { samples: number[]; total: number }) {
  return (
    <>
      {samples.map((count) => (
        <td class="number">{count > 0 && (count * run.sampleMilliseconds).toLocaleString('en')}</td>
      ))}
      <td class="number">
        <b>{percent(total / Math.max(model.totalSamples(), 1))}</b>
      </td>
    </>
  );
}

function Legend({ totals }: { totals: number[] }) {
  return (
    <ul class="legend">
      {activityNames.map((name, i) => (
        <li>
          <svg width="14" height="18">
            <rect
              class={name}
              y={i < tierNames.length ? 15 - 5 * i : 4}
              width="14"
              height={i < tierNames.length ? 3 + 5 * i : 14}
            />
          </svg>
          {name} <span class="muted">{percent(totals[i] / Math.max(sum(totals), 1))}</span>
        </li>
      ))}
      <li>
        <svg width="16" height="18">
          <rect class="compile llvm" y="8" width="16" height="4" rx="2" />
        </svg>
        compile
      </li>
      <li>
        <svg width="10" height="18">
          <path class="deopt" d="M0,4h10l-5,10z" />
        </svg>
        deoptimization
      </li>
      <li>
        <svg width="8" height="18">
          <path class="pause" d="M1,13v-4" />
          <path class="pause major" d="M6,13v-8" />
        </svg>
        collection
      </li>
    </ul>
  );
}

export function Timeline() {
  const { ref, width } = useSize<HTMLDivElement>();
  const scale = new TimeScale(width, route.scale !== 'linear');
  const [functions, more] = useFirst(model.hottestFunctions(), 14);
  const totals = activityNames.map((_, activity) => sum(run.activity.map(([, samples]) => samples[activity])));
  const controls = (
    <>
      <span class="muted">Drag across the top chart to zoom in</span>
      <button disabled={route.from === undefined} onClick={() => update({ from: undefined, to: undefined })}>
        Whole run
      </button>
      <Choice label="Scale of time" name="scale" options={['logarithmic', 'linear']} />
    </>
  );
  return (
    <Card title="Tiers over time" extra={controls}>
      <table class="timeline">
        <thead>
          <tr>
            <th>Function</th>
            <th>
              <div ref={ref} />
            </th>
            {tierNames.map((name) => (
              <th class="number">
                {name}
                <small>ms</small>
              </th>
            ))}
            <th class="number">
              own<small>time</small>
            </th>
          </tr>
        </thead>
        <tbody>
          <tr class="whole">
            <th>The whole program</th>
            <td>{width > 0 && <Activity scale={scale} />}</td>
            <Times samples={totals.slice(0, tierNames.length)} total={sum(totals.slice(0, tierNames.length))} />
          </tr>
          {functions.map((fn) => (
            <tr key={fn}>
              <th>
                <a href={linkTo({ view: 'function', fn })}>{model.nameOf(fn)}</a>{' '}
                <span class="muted">
                  {model.fileName(run.functions[fn].script)}:{run.functions[fn].line}
                </span>
              </th>
              <td>{width > 0 && <Staircase fn={fn} scale={scale} />}</td>
              <Times samples={run.functions[fn].self} total={model.selfSamples(fn)} />
            </tr>
          ))}
        </tbody>
      </table>
      <footer>
        <Legend totals={totals} />
        {more}
      </footer>
    </Card>
  );
}
