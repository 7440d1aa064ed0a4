// All that says what is on the screen lives in the address, after the #, so a link keeps the current view.
import { useLayoutEffect, useState } from 'preact/hooks';

type Key =
  | 'view'
  | 'theme'
  | 'fn'
  | 'compile'
  | 'sel'
  | 'hide'
  | 'step'
  | 'mode'
  | 'states'
  | 'focus'
  | 'find'
  | 'story'
  | 'shape'
  | 'state'
  | 'scale'
  | 'from'
  | 'to';

export type Route = Partial<Record<Key, string | number>>;

const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))) as Partial<Record<Key, string>>;

export let route = read();
let redraw = () => {};

/** The index that a key of the route holds, if the list has it. */
export function indexIn(list: unknown[], key: Key): number | undefined {
  const index = Number(route[key] ?? NaN);
  return index in list ? index : undefined;
}

/** The address of another view. */
export function linkTo(target: Route): string {
  const entries = Object.entries({ ...target, theme: 'theme' in target ? target.theme : route.theme });
  const given = entries.filter(([, value]) => value !== undefined && value !== '');
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString()}`;
}

/** The address of this view, with some changes. */
export const linkWith = (changes: Route) => linkTo({ ...route, ...changes });

/** Changes this view, and adds nothing to the browser's history. */
export function update(changes: Route) {
  history.replaceState(null, '', linkWith(changes));
  route = read();
  redraw();
}

/** For the root component. */
export function useRoute() {
  const [, setRoute] = useState(route);
  useLayoutEffect(() => {
    redraw = () => setRoute(route);
    addEventListener('hashchange', () => setRoute((route = read())));
  }, []);
}
