// The history of each inline cache, and the places where arrays changed their kind of elements.
import { run, type Cache, type Spot } from '../data';
import { counted, duration } from '../format';
import { shareOf, stateOf } from '../model';
import { ShapeLink, SourceLine, SpotLink, Tag } from '../parts/code';
import { Card, Choice, Empty, useFirst } from '../parts/controls';
import { route } from '../route';
import { once } from '../util';

const states = ['megamorphic', 'polymorphic', 'monomorphic'];

const sortedCaches = once(() => {
  const rank = (cache: Cache) => states.indexOf(stateOf(cache));
  return run.caches.toSorted((a, b) => rank(a) - rank(b) || shareOf(b.spot.fn) - shareOf(a.spot.fn));
});

function Site({ spot }: { spot: Spot | null }) {
  return (
    <td class="site">
      {spot ? (
        <>
          <SourceLine spot={spot} reach={34} />
          <SpotLink spot={spot} />
        </>
      ) : (
        'in the engine'
      )}
    </td>
  );
}

function History({ cache }: { cache: Cache }) {
  const skipped = cache.changes - cache.history.length;
  return (
    <ol class="history">
      {cache.history.map(([time, state, shape], i) => (
        <li>
          <span>
            <Tag kind={state}>{state}</Tag>{' '}
            <small>
              {duration(time)}
              {skipped > 0 && i === cache.history.length - 1 && `, after ${counted(skipped, 'more change')}`}
            </small>
          </span>
          {shape >= 0 ? <ShapeLink shape={shape} /> : <span class="muted">another key</span>}
        </li>
      ))}
    </ol>
  );
}

function Caches() {
  const chosen = sortedCaches().filter(
    (cache) => !states.includes(route.state ?? '') || stateOf(cache) === route.state,
  );
  const [shown, more] = useFirst(chosen, 8);
  const counts = states.map((state) => `${run.caches.filter((cache) => stateOf(cache) === state).length} ${state}`);
  return (
    <Card
      title="Inline caches"
      extra={
        <>
          <span class="muted">{counts.join(', ')}</span>
          <Choice label="State" name="state" options={['all', ...states]} />
        </>
      }
    >
      {shown.length === 0 && <Empty>There are none.</Empty>}
      <table class="sites">
        <tbody>
          {shown.map((cache) => (
            <tr>
              <Site spot={cache.spot} />
              <td>
                <History cache={cache} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more && <footer>{more}</footer>}
    </Card>
  );
}

function Elements() {
  const [shown, more] = useFirst(
    run.elements.toSorted((a, b) => b.count - a.count),
    8,
  );
  return (
    <Card title="Changes to kinds of elements">
      {shown.length === 0 && <Empty>No array changed its kind of elements.</Empty>}
      <table class="sites">
        <tbody>
          {shown.map(({ spot, from, to, count, time }) => (
            <tr>
              <Site spot={spot} />
              <td>
                <Tag kind="plain">{from}</Tag> → <Tag kind="elements">{to}</Tag>{' '}
                <small>
                  {counted(count, 'time')}, first at {duration(time)}
                </small>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more && <footer>{more}</footer>}
    </Card>
  );
}

export const CachesView = () => (
  <main class="page">
    <Caches />
    <Elements />
  </main>
);
