import { render } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { loadRun, run } from './data';
import { percent } from './format';
import { fileName, hottestFunctions, nameOf, shareOf } from './model';
import { linkTo, route, update, useRoute } from './route';
import { clamp, useKeys } from './util';
import { CachesView } from './views/caches';
import { DeoptsView } from './views/deopts';
import { FunctionView } from './views/function';
import { GraphView } from './views/graph';
import { HeapView } from './views/heap';
import { Overview } from './views/overview';
import { ShapesView } from './views/shapes';

const views = [
  { view: 'overview', title: 'Overview', View: Overview },
  { view: 'function', title: 'Function', View: FunctionView },
  { view: 'graph', title: 'Graph', View: GraphView },
  { view: 'deopts', title: 'Deoptimizations', View: DeoptsView },
  { view: 'shapes', title: 'Shapes', View: ShapesView },
  { view: 'caches', title: 'Caches', View: CachesView },
  { view: 'heap', title: 'Heap', View: HeapView },
];

const keys = [
  ['1 to 7', 'go to a view'],
  ['/', 'find a function'],
  ['Tab', 'go to the next pane or control'],
  ['↑ ↓', 'select the line, token or node before or after'],
  ['← →', "in a graph, select a node's input or its user"],
  ['[ ]', 'step through the passes'],
  ['n', "show only the selected node's neighbours"],
  ['+ − 0', 'in a graph, zoom in, zoom out, fit'],
  ['Esc', 'clear the selection'],
  ['t', 'switch between light and dark'],
];

/** The function and what is selected in it come along from view to view. */
const linkToView = (view: string) =>
  linkTo({ view, fn: route.fn, compile: route.compile, sel: route.sel, step: route.step });

function switchTheme() {
  const isDark = route.theme ? route.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  update({ theme: isDark ? 'light' : 'dark' });
}

function FunctionSearch() {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState<string>();
  const [active, setActive] = useState(0);
  useKeys({ '/': () => input.current!.focus() });
  const wanted = text?.toLowerCase();
  const found =
    wanted === undefined
      ? []
      : hottestFunctions()
          .filter((fn) => nameOf(fn).toLowerCase().includes(wanted))
          .slice(0, 14);
  function open(fn: number) {
    location.hash = linkTo({
      view: route.view === 'graph' ? 'graph' : 'function',
      fn,
      mode: route.mode,
      hide: route.hide,
    });
    input.current!.blur();
  }
  return (
    <div class="search">
      <input
        ref={input}
        role="combobox"
        aria-label="Find a function"
        aria-expanded={found.length > 0}
        aria-activedescendant={found.length > 0 ? `found-${active}` : undefined}
        placeholder="Find a function  /"
        value={text ?? ''}
        onFocus={() => setText('')}
        onBlur={() => setText(undefined)}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setActive(0);
        }}
        onKeyDown={({ key }) => {
          setActive(clamp(active + ({ ArrowDown: 1, ArrowUp: -1 }[key] ?? 0), 0, found.length - 1));
          if (key === 'Enter' && active in found) open(found[active]);
          if (key === 'Escape') input.current!.blur();
        }}
      />
      {found.length > 0 && (
        <ul role="listbox">
          {found.map((fn, i) => (
            <li id={`found-${i}`} role="option" aria-selected={i === active} onMouseDown={() => open(fn)}>
              <span>
                {nameOf(fn)}{' '}
                <span class="muted">
                  {fileName(run.functions[fn].script)}:{run.functions[fn].line}
                </span>
              </span>
              <small>{percent(shareOf(fn))}</small>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function App() {
  useRoute();
  const help = useRef<HTMLDialogElement>(null);
  const current = views.find(({ view }) => view === route.view) ?? views[0];
  document.documentElement.style.colorScheme = route.theme ?? '';
  const command = ['shoal', ...run.arguments].join(' ');
  const showHelp = () => help.current!.showModal();
  useKeys({
    ...Object.fromEntries(views.map(({ view }, i) => [i + 1, () => (location.hash = linkToView(view))])),
    t: switchTheme,
    '?': showHelp,
  });
  return (
    <>
      <header class="top">
        <b class="brand">Shoal</b>
        <nav aria-label="Views">
          {views.map(({ view, title }) => (
            <a href={linkToView(view)} aria-current={view === current.view}>
              {title}
            </a>
          ))}
        </nav>
        <code class="command" title={command}>
          {command}
        </code>
        <FunctionSearch />
        <button aria-label="Switch between light and dark" onClick={switchTheme}>
          ◐
        </button>
        <button aria-label="Keys" onClick={showHelp}>
          ?
        </button>
      </header>
      <current.View />
      <dialog ref={help} onKeyDown={(event) => event.stopPropagation()}>
        <h2>Keys</h2>
        <dl class="details">
          {keys.map(([key, meaning]) => (
            <>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </>
          ))}
        </dl>
        <button onClick={() => help.current!.close()}>Close</button>
      </dialog>
    </>
  );
}

void loadRun().then(() => {
  document.title = `${fileName(0)} – Shoal explorer`;
  const app = document.getElementById('app')!;
  app.replaceChildren();
  render(<App />, app);
});
