// Adds a copy of the guard in front of the loop, with the frame state of that place.
function moveOut(editor, guard, loop) {
  const [first, second] = guard.inputs;
  return editor.beforeLoop(loop, (state) => guard.op === 'GuardBounds'
    ? editor.emit`GuardBounds ${first}, ${second}, ${state} else ${guard.reason} hoisted`
    : editor.emit`${guard.op}[${guard.payload}] ${first}, ${state} else ${guard.reason} hoisted`);
}

function hoistGuards(editor) {
  editor.rewrite((node) => {
    const loop = editor.blockOf(node).loop;
    if (!loop || !['GuardType', 'GuardBounds', 'GuardShape'].includes(node.op)) return null;
    const isInvariant = node.inputs.slice(0, -1).every((operand) => editor.isInvariant(operand, loop));
    const mayChange = node.op === 'GuardShape' && editor.mayChange(node, loop);
    return isInvariant && !mayChange && node.mayRunEarly ? moveOut(editor, node, loop) : null;
  });
}

definePlugin({ version: 1, passes: [{ name: 'hoist-guards', run: hoistGuards }] });
