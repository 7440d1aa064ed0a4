// Spells a number as a constant of the graph, where 2 would be an int32.
const double = (number) => (Number.isInteger(number) ? number.toExponential() : String(number));

// Gives the node that is to take this one's place, or null.
function fold(editor, node) {
  let found = editor.match(node, 'FloatMul(x, c:Constant)');
  if (found?.c.value === 1) return found.x;

  // Your rewrites go here.

  return null;
}

function foldDoubles(editor) {
  editor.rewrite((node) => fold(editor, node));
}

definePlugin({ version: 1, passes: [{ name: 'fold-doubles', run: foldDoubles }] });
