import { run } from '../data';
import { findings } from '../findings';
import { duration } from '../format';
import { stories } from '../model';
import { Prose, SourceLine, SpotLink, Tag } from '../parts/code';
import { Card, Empty, Figures, useFirst } from '../parts/controls';
import { sum } from '../util';
import { Timeline } from './timeline';

function Findings() {
  const [shown, more] = useFirst(findings(), 5);
  return (
    <Card title="Findings" extra={more}>
      {shown.length === 0 && <Empty>Nothing stands out: no cache saw two shapes, and no guess failed.</Empty>}
      <ul class="findings">
        {shown.map(({ kind, text, spot, link }) => (
          <li>
            <Tag kind={kind}>{kind}</Tag>
            <a href={link}>
              <Prose text={text} />
            </a>
            {spot && <SourceLine spot={spot} reach={36} />}
            {spot && <SpotLink spot={spot} />}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Overview() {
  const count = (number: number) => number.toLocaleString('en');
  const figures: [string, string][] = [
    [duration(run.duration), `until it ${run.ending}`],
    [count(run.functions.length), 'functions ran'],
    [count(run.compiles.length), `compiles took ${duration(sum(run.compiles.map((compile) => compile.milliseconds)))}`],
    [count(stories().length), 'deoptimizations'],
    [
      count(run.collections.length),
      `collections took ${duration(sum(run.collections.map((one) => one.milliseconds)))}`,
    ],
  ];
  return (
    <main class="page">
      <Figures figures={figures} />
      {run.omitted.length > 0 && (
        <p class="notice">
          <b>Left out to keep this page small:</b>{' '}
          {run.omitted.map(([what, number]) => `${count(number)} ${what}`).join('; ')}.
        </p>
      )}
      <Findings />
      <Timeline />
    </main>
  );
}
