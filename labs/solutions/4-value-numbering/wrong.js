// It takes a guard from any path.
const COMMUTATIVE = ['Add', 'Mul', 'And', 'Or', 'Xor', 'Equal', 'Min', 'Max', 'CheckedAdd', 'CheckedMul'];
const GUARDS = ['CheckedAdd', 'CheckedSub', 'CheckedMul', 'GuardBounds'];

function numberValues(editor) {
  const table = new Map();
  editor.rewrite((node) => {
    const isGuard = GUARDS.includes(node.op);
    if (!isGuard && !node.floats) return null;

    const inputs = node.inputs.filter((input) => input !== node.state).map((input) => input.id);
    if (COMMUTATIVE.includes(node.op)) inputs.sort();
    const key = [node.op, node.rep, node.payload, ...inputs].join();
    const twins = table.get(key) ?? [];
    table.set(key, [...twins, node]);
    return twins[0];
  });
}

definePlugin({ version: 1, passes: [{ name: 'number-values', run: numberValues }] });
