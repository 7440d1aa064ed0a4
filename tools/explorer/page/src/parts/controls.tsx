import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { route, update, type Route } from '../route';

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

/** Sets a key of the route to one of some words. The first is the default. */
export function Choice({ label, name, options }: { label: string; name: keyof Route; options: string[] }) {
  const chosen = options.find((option) => option === route[name]) ?? options[0];
  return (
    <span class="choice" role="group" aria-label={label}>
      {options.map((option, i) => (
        <button aria-pressed={option === chosen} onClick={() => update({ [name]: i === 0 ? undefined : option })}>
          {option[0].toUpperCase() + option.slice(1)}
        </button>
      ))}
    </span>
  );
}

export function Toggle({ name, title, children }: { name: keyof Route; title: string; children: ComponentChildren }) {
  const isOn = route[name] !== undefined;
  return (
    <button aria-pressed={isOn} title={title} onClick={() => update({ [name]: isOn ? undefined : 1 })}>
      {children}
    </button>
  );
}

/** The first few items, and a button that shows more. */
export function useFirst<T>(items: T[], count: number): [T[], ComponentChildren] {
  const [limit, setLimit] = useState(count);
  const more = items.length > limit && (
    <button class="more" onClick={() => setLimit(4 * limit)}>
      Show more ({(items.length - limit).toLocaleString('en')} left)
    </button>
  );
  return [items.slice(0, limit), more];
}

export function Card({
  title,
  extra,
  children,
}: {
  title: ComponentChildren;
  extra?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        {extra}
      </header>
      {children}
    </section>
  );
}

export function Figures({ figures }: { figures: [value: string, label: string][] }) {
  return (
    <ul class="figures">
      {figures.map(([value, label]) => (
        <li>
          <b>{value}</b> {label}
        </li>
      ))}
    </ul>
  );
}

/** A column of links, which the arrow keys step through. */
export function Index({ label, current, children }: { label: string; current: unknown; children: ComponentChildren }) {
  const ref = useRef<HTMLElement>(null);
  const currentLink = () => ref.current!.querySelector('[aria-current=true]');
  useLayoutEffect(() => {
    currentLink()?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  function move(event: KeyboardEvent) {
    const link = event.target as Element;
    const next = { ArrowDown: link.nextElementSibling, ArrowUp: link.previousElementSibling }[event.key];
    if (!(next instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    next.focus();
    next.click();
  }
  return (
    <nav ref={ref} class="index" aria-label={label} onKeyDown={move}>
      {children}
    </nav>
  );
}
