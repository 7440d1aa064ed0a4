// One function in all of its forms, side by side.
import { GraphPane, PassSlider } from '../graph/graph_pane';
import { Lines, type Line } from '../parts/lines';
import { bytecodeLines, llvmLines, machineLines, sourceLines, syntaxLines } from '../parts/listings';
import { route, update } from '../route';
import type { Selection, Subject } from '../selection';
import { Pane, whyMissing, WithSubject } from './subject';

interface Form {
  key: string;
  title: string;
  /** The lowest tier that has it. */
  tier: number;
  exists?: (subject: Subject) => boolean;
  lines?: (subject: Subject, selection: Selection, columns: number) => Line[];
}

// In columns, each with its share of the width.
const columns: [share: number, forms: Form[]][] = [
  [
    1,
    [
      { key: 'source', title: 'Source', tier: 0, lines: sourceLines },
      { key: 'ast', title: 'Syntax tree', tier: 0, lines: syntaxLines },
    ],
  ],
  [1.05, [{ key: 'bytecode', title: 'Bytecode', tier: 0, lines: bytecodeLines }]],
  [1.3, [{ key: 'graph', title: 'Graph', tier: 2, exists: ({ history }) => history.snapshots.length > 0 }]],
  [
    0.95,
    [
      { key: 'llvm', title: 'LLVM IR', tier: 3, exists: ({ listings }) => !!listings?.llvm.length, lines: llvmLines },
      { key: 'code', title: 'x86-64', tier: 1, exists: ({ listings }) => !!listings?.code.length, lines: machineLines },
    ],
  ],
];
const forms = columns.flatMap(([, inColumn]) => inColumn);

const isHidden = (form: Form) => route.hide?.split('.').includes(form.key) ?? false;

function FormPane({ form, subject, selection }: { form: Form; subject: Subject; selection: Selection }) {
  const { title, tier, exists, lines } = form;
  if (exists && !exists(subject))
    return (
      <Pane title={title}>
        <p class="empty missing">{whyMissing(subject, tier)}</p>
      </Pane>
    );
  if (!lines)
    return (
      <Pane title={title} extra={<PassSlider subject={subject} />}>
        <GraphPane subject={subject} selection={selection} />
      </Pane>
    );
  const when = subject.listings?.feedback.length ? 'as this compile saw it' : 'as last seen';
  return (
    <Pane title={title} extra={form.key === 'bytecode' && <span class="muted">with feedback {when}</span>}>
      <Lines label={title} makeLines={(width) => lines(subject, selection, width)} selected={selection.id} />
    </Pane>
  );
}

export function FunctionView() {
  const toggle = (form: Form) =>
    update({
      hide: forms
        .filter((other) => isHidden(other) !== (other === form))
        .map(({ key }) => key)
        .join('.'),
    });
  const controls = (
    <span class="choice" role="group" aria-label="Panes">
      {forms.map((form) => (
        <button aria-pressed={!isHidden(form)} onClick={() => toggle(form)}>
          {form.title}
        </button>
      ))}
    </span>
  );
  return (
    <WithSubject controls={controls}>
      {(subject, selection) => (
        <div class="columns">
          {columns.map(
            ([share, inColumn], i) =>
              !inColumn.every(isHidden) && (
                <div key={i} class="column" style={{ flexGrow: share }}>
                  {inColumn.map(
                    (form) =>
                      !isHidden(form) && (
                        <FormPane key={form.key} form={form} subject={subject} selection={selection} />
                      ),
                  )}
                </div>
              ),
          )}
        </div>
      )}
    </WithSubject>
  );
}
