// Three small passes that are right, unless the parameter `bug` makes each forget one condition.
const parameters = { bug: 0 };

function removeOverflowGuards(editor) {
  editor.rewrite((node) => {
    const found = editor.match(node, 'CheckedAdd(left, right)');
    if (!found) return null;
    const [left, right] = [found.left.type.range, found.right.type.range];
    const fits = left.min + right.min >= -(2 ** 31) && left.max + right.max < 2 ** 31;
    return fits || editor.parameter('bug') ? editor.emit`Add ${found.left}, ${found.right}` : null;
  });
}

function hoistLoads(editor) {
  editor.rewrite((node) => {
    const loop = editor.blockOf(node).loop;
    if (!loop || node.op !== 'Load' || node.inputs.length > 1 || !node.payload.startsWith('".')) return null;
    if (!editor.isInvariant(node.inputs[0], loop) || (editor.mayChange(node, loop) && !editor.parameter('bug'))) return null;
    return editor.beforeLoop(loop, () => editor.emit`Load[${node.payload}] ${node.inputs[0]} : ${node.type}`);
  });
}

function forwardStores(editor) {
  let stores = [];
  let block = null;
  editor.rewrite((node) => {
    if (editor.blockOf(node) !== block || node.effect === 'any' || node.effect === 'leaf') stores = [];
    block = editor.blockOf(node);
    if (node.op === 'Store') stores = [...stores.filter((old) => editor.parameter('bug') || !editor.mayAlias(old, node)), node];
    if (node.op !== 'Load' || node.inputs.length > 1 || !node.payload.startsWith('".')) return null;
    return stores.findLast((store) => store.payload === node.payload && store.inputs[0] === node.inputs[0])?.inputs[1];
  });
}

// These two are never right.
const trustTypes = (editor) => editor.rewrite((node) => node.op === 'GuardType' ? node.inputs[0] : null);
const loopForever = (editor) => editor.rewrite((node) => editor.match(node, 'Less(Phi, 7)') && editor.emit`true`);

definePlugin({
  version: 1,
  passes: [
    { name: 'remove-overflow-guards', parameters, run: removeOverflowGuards },
    { name: 'hoist-loads', parameters, run: hoistLoads },
    { name: 'forward-stores', parameters, run: forwardStores },
    { name: 'trust-types', parameters, run: (editor) => editor.parameter('bug') && trustTypes(editor) },
    { name: 'loop-forever', parameters, run: (editor) => editor.parameter('bug') && loopForever(editor) },
  ],
});
