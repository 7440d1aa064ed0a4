// Spells a number as a constant of the graph, where 2 would be an int32.
const double = (number) => (Number.isInteger(number) ? number.toExponential() : String(number));

// Gives the node that is to take this one's place, or null.
function fold(editor, node) {
  let found = editor.match(node, 'FloatMul(x, c:Constant)');
  if (found?.c.value === 1) return found.x;
  if (found?.c.value === 2) return editor.emit`FloatAdd ${found.x}, ${found.x}`;

  found = editor.match(node, 'FloatAdd(x, c:Constant)');
  if (Object.is(found?.c.value, -0)) return found.x;

  found = editor.match(node, 'FloatSub(x, c:Constant)');
  if (Object.is(found?.c.value, 0)) return found.x;

  found = editor.match(node, 'FloatNegate(FloatNegate(x))');
  if (found) return found.x;

  found = editor.match(node, 'FloatDiv(x, c:Constant)');
  if (found) {
    const { value } = found.c;
    const isPowerOfTwo = 2 ** Math.round(Math.log2(Math.abs(value))) === Math.abs(value);
    // The reciprocal of the smallest doubles is too large to be one.
    if (isPowerOfTwo && Number.isFinite(1 / value)) return editor.emit`FloatMul ${found.x}, ${double(1 / value)}`;
  }
  return null;
}

function foldDoubles(editor) {
  editor.rewrite((node) => fold(editor, node));
}

definePlugin({ version: 1, passes: [{ name: 'fold-doubles', run: foldDoubles }] });
