// The scale of every chart of time. Most of what an engine decides comes early, so it may be logarithmic.
import { run } from '../data';
import { duration, ticks } from '../format';
import { route } from '../route';
import { clamp } from '../util';

export class TimeScale {
  readonly from = clamp(Number(route.from) || 0, 0, run.duration * 0.999999);
  readonly to = Number(route.to) > this.from ? Math.min(Number(route.to), run.duration) : run.duration;
  // A logarithmic scale is about linear up to here.
  private readonly knee = Math.max((this.to - this.from) / 400, 2);

  constructor(
    readonly width: number,
    private readonly isLogarithmic: boolean,
  ) {}

  x(time: number): number {
    return (this.width * this.warp(clamp(time, this.from, this.to) - this.from)) / this.warp(this.to - this.from);
  }

  time(x: number): number {
    const warped = clamp(x / this.width, 0, 1) * this.warp(this.to - this.from);
    return this.from + (this.isLogarithmic ? this.knee * Math.expm1(warped) : warped);
  }

  has(time: number): boolean {
    return time >= this.from && time <= this.to;
  }

  /** Round times that are far enough apart for their labels. */
  ticks(): number[] {
    const kRoom = 62;
    if (!this.isLogarithmic) return ticks(this.from, this.to, Math.max(this.width / (1.5 * kRoom), 1));
    const chosen: number[] = [];
    for (let span = this.to - this.from; span > this.knee / 8; span /= 2) {
      const time = ticks(this.from, this.from + span, 3).at(-1)!;
      if (this.x(chosen.at(-1) ?? Infinity) + (chosen.length > 0 ? 0 : kRoom / 2) - this.x(time) >= kRoom)
        chosen.push(time);
    }
    return chosen;
  }

  private warp(elapsed: number): number {
    return this.isLogarithmic ? Math.log1p(elapsed / this.knee) : elapsed;
  }
}

/** A line from the top down to `y` for each tick, and its label below. */
export function TimeAxis({ scale, y }: { scale: TimeScale; y: number }) {
  return (
    <g class="axis">
      {scale.ticks().map((time) => (
        <>
          <path d={`M${scale.x(time)},0V${y + 4}`} />
          <text x={scale.x(time)} y={y + 14} text-anchor="middle">
            {duration(time)}
          </text>
        </>
      ))}
    </g>
  );
}
