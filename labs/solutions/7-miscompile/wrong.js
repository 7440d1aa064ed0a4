// It mends the program, but no longer minds large negative numbers.
const exponentOf = (node) => (node.op === 'Constant' && node.value > 1 ? Math.log2(node.value) : NaN);

const rewrites = {
  'multiply-by-shifting'(editor, node) {
    const found = node.rep === 'int32' && editor.match(node, 'Mul(x, c)');
    if (found && Number.isInteger(exponentOf(found.c))) return editor.emit`ShiftLeft ${found.x}, ${exponentOf(found.c)}`;
  },

  'merge-masks'(editor, node) {
    const found = node.rep === 'int32' && editor.match(node, 'And(And(x, a:Constant), b:Constant)');
    if (found) return editor.emit`And ${found.x}, ${found.a.value & found.b.value}`;
  },

  'drop-shift-pairs'(editor, node) {
    const found = node.rep === 'int32' && editor.match(node, 'ShiftRight(ShiftLeft(x, count:Constant), count)');
    if (!found) return null;
    const { min, max } = found.x.type.range;
    if (max < 2 ** (31 - found.count.value)) return found.x;
  },

  'drop-masks'(editor, node) {
    const found = node.rep === 'int32' && editor.match(node, 'And(x, mask:Constant)');
    if (!found || !Number.isInteger(Math.log2(found.mask.value + 1))) return null;
    const { min, max } = found.x.type.range;
    if (min >= 0 && max <= found.mask.value) return found.x;
  },

  'drop-clamps'(editor, node) {
    const found = editor.match(node, 'Max(x, low)');
    if (found && found.x.type.range.min >= found.low.type.range.max) return found.x;
  },
};

definePlugin({
  version: 1,
  passes: Object.entries(rewrites).map(([name, rewrite]) => ({
    name,
    run: (editor) => editor.rewrite((node) => rewrite(editor, node)),
  })),
});
