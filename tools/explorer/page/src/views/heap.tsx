// The size of each space, and the collector's pauses, over time.
import type { ComponentChildren } from 'preact';
import { run } from '../data';
import { bytes, counted, duration, percent, ticks } from '../format';
import { Card, Empty, Figures } from '../parts/controls';
import { TimeAxis, TimeScale } from '../parts/time_axis';
import { groupBy, max, sum, unique, useSize } from '../util';

const kLeft = 64;

interface ChartProps {
  title: string;
  note: ComponentChildren;
  height: number;
  most: number;
  /** Labels are round numbers of these. */
  unit: number;
  format: (value: number) => string;
  draw: (scale: TimeScale, y: (value: number) => number) => ComponentChildren;
}

function Chart({ title, note, height, most, unit, format, draw }: ChartProps) {
  const { ref, width } = useSize<HTMLDivElement>();
  const scale = new TimeScale(width - kLeft - 24, false);
  const y = (value: number) => height - (value / most) * (height - 10);
  return (
    <Card title={title} extra={<span class="muted">{note}</span>}>
      <div ref={ref} class="chart">
        {width > 0 && (
          <svg width={width} height={height + 22} role="img" aria-label={title}>
            <g transform={`translate(${kLeft})`}>
              <TimeAxis scale={scale} y={height} />
              {ticks(0, most / unit, 4).map((tick) => (
                <g class="axis">
                  <path d={`M-4,${y(tick * unit)}H${scale.width}`} />
                  <text x="-8" y={y(tick * unit)} text-anchor="end">
                    {format(tick * unit)}
                  </text>
                </g>
              ))}
              {draw(scale, y)}
            </g>
          </svg>
        )}
      </div>
    </Card>
  );
}

function Space({ name }: { name: string }) {
  const points = run.collections.flatMap(({ time, milliseconds, spaces }) => {
    const [, before, after] = spaces.find(([other]) => other === name) ?? [name, 0, 0];
    return [
      [time, before],
      [time + milliseconds, after],
    ];
  });
  const most = max(points.map(([, size]) => size));
  const draw: ChartProps['draw'] = (scale, y) => {
    // Of the points in one column of pixels, only the extremes and the last can be seen.
    const columns = groupBy(points, ([time]) => Math.round(scale.x(time)));
    const path = [...columns].flatMap(([x, inColumn]) => {
      const sizes = inColumn.map(([, size]) => size);
      return unique([
        sizes[0],
        max(sizes),
        -max(
          sizes.map((size) => -size),
          -Infinity,
        ),
      ])
        .concat(sizes.slice(-1))
        .map((size) => `L${x},${y(size)}`);
    });
    const start = scale.x(points[0][0]);
    return (
      <>
        <path class="area" d={`M${start},${y(0)}${path.join('')}V${y(0)}`} />
        <path class="size" d={`M${path.join('').slice(1)}`} />
      </>
    );
  };
  const note = `at most ${bytes(most)}, at last ${bytes(points.at(-1)![1])}`;
  return (
    most > 0 && (
      <Chart
        title={`${name[0].toUpperCase()}${name.slice(1)} space`}
        note={note}
        height={150}
        most={most}
        unit={most > 1 << 20 ? 1 << 20 : 1024}
        format={bytes}
        draw={draw}
      />
    )
  );
}

function Pauses({ longest }: { longest: number }) {
  const draw: ChartProps['draw'] = (scale, y) => {
    const marks = (isMajor: boolean, head: string) =>
      unique(
        run.collections
          .filter((collection) => collection.isMajor === isMajor)
          .map(
            ({ time, milliseconds }) => `M${Math.round(scale.x(time))},${y(0)}V${Math.round(y(milliseconds))}${head}`,
          ),
      ).join('');
    return (
      <>
        <path class="pause" d={marks(false, 'm-2,0a2,2 0 1 0 4,0a2,2 0 1 0 -4,0')} />
        <path class="pause major" d={marks(true, 'l5,-5l-5,-5l-5,5z')} />
      </>
    );
  };
  return (
    <Chart
      title="Pauses"
      note="● scavenge   ◆ major collection"
      height={170}
      most={longest}
      unit={1}
      format={duration}
      draw={draw}
    />
  );
}

export function HeapView() {
  const { collections } = run;
  if (collections.length === 0) return <Empty>The program allocated too little for the collector to run.</Empty>;
  const pauses = collections.map((collection) => collection.milliseconds);
  const majors = collections.filter((collection) => collection.isMajor).length;
  const figures: [string, string][] = [
    [(collections.length - majors).toLocaleString('en'), 'scavenges'],
    [majors.toLocaleString('en'), 'major collections'],
    [duration(sum(pauses)), `in pauses, ${percent(sum(pauses) / run.duration)} of the run`],
    [duration(max(pauses)), 'the longest pause'],
  ];
  const [steps, stepsTime, background] = [0, 1, 2].map((i) => sum(collections.map(({ marking }) => marking[i])));
  if (steps > 0) figures.push([duration(stepsTime), `more in ${counted(steps, 'step')} of marking`]);
  if (background > 0) figures.push([duration(background), 'of marking in the background']);
  return (
    <main class="page">
      <Figures figures={figures} />
      <Pauses longest={max(pauses, 0.001)} />
      <div class="spaces">
        {unique(collections.flatMap(({ spaces }) => spaces.map(([name]) => name))).map((name) => (
          <Space name={name} />
        ))}
      </div>
    </main>
  );
}
