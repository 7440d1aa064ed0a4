import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';

export const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
export const max = (numbers: number[], least = 0) => numbers.reduce((most, number) => Math.max(most, number), least);
export const clamp = (number: number, least: number, most: number) => Math.max(least, Math.min(most, number));
export const unique = <T>(items: T[]) => [...new Set(items)];
export const indices = (list: unknown[]) => [...list.keys()];
export const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(' ');

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The index of the last item whose key is at most `key`, in a sorted list. */
export function lastAtMost<T>(items: T[], key: number, keyOf: (item: T) => number): number {
  let low = -1;
  for (let high = items.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) <= key) low = middle;
    else high = middle;
  }
  return low;
}

export function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

/** In listings and graphs. */
export const characterWidth = once(() => {
  const context = document.createElement('canvas').getContext('2d')!;
  context.font = `12px ${getComputedStyle(document.documentElement).getPropertyValue('--mono')}`;
  return context.measureText('0').width;
});

/** Undefined until `load` has answered for this key. */
export function useLoaded<T>(key: unknown, load: () => Promise<T>): T | undefined {
  const [state, setState] = useState<{ key: unknown; value: T }>();
  useEffect(() => {
    let isWanted = true;
    void load().then((value) => isWanted && setState({ key, value }));
    return () => (isWanted = false);
  }, [key]);
  return state && state.key === key ? state.value : undefined;
}

/** The size of the element that gets the reference. */
export function useSize<E extends Element>() {
  const ref = useRef<E>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}

/** Listens for keys that are pressed anywhere but in a text field. */
export function useKeys(actions: Record<string, (() => void) | undefined>) {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const action = actions[event.key];
      const isTyping = event.target instanceof HTMLInputElement && ['search', 'text'].includes(event.target.type);
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}
