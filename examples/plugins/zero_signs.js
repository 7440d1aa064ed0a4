// A product of integers is guarded in case it should be -0. Where only bitwise operations get to see it, nobody can tell.

// Whether any use but one can tell -0 from 0. A sum passes the question on, since -0 + -0 is -0.
function showsSign(editor, value, except) {
  return editor.uses(value).some((use) => {
    if (use === except || editor.match(use, 'And|Or|Xor|ShiftLeft|ShiftRight|ShiftRightLogical')) return false;
    return !editor.match(use, 'Add|CheckedAdd') || showsSign(editor, use, null);
  });
}

function dropZeroGuards(editor) {
  editor.rewrite((node) => {
    const found = editor.match(node, 'Guard(Not(And(test:Equal(product:Mul|CheckedMul, 0), _)))');
    if (!found || node.reason !== 'negative-zero') return null;
    if (editor.uses(found.test).length > 1 || showsSign(editor, found.product, found.test)) {
      editor.missed('the sign of this product may show');
      return null;
    }
    editor.done('dropped the guard against -0');
    return editor.removed();
  });
}

definePlugin({
  version: 1,
  passes: [{ name: 'zero-signs', description: 'drop needless guards against -0', run: dropZeroGuards }],
});
