// It takes a store of the object for a store to it.
// What the allocation put in the field that the load reads, or null if it left that empty.
function initialValue(allocation, load) {
  return allocation.inputs[allocation.fields.indexOf(load.payload)] ?? null;
}

function replaceFields(editor) {
  editor.rewrite((node) => {
    const found = editor.match(node, 'Load(object:New)');
    if (!found || node.inputs.length > 1) return null;
    const { object } = found;
    const { nodes } = editor.blockOf(node);
    const isStoreToIt = (use) => use.op === 'Store' && use.inputs.includes(object) && nodes.includes(use);
    const uses = editor.uses(object);
    if (!uses.every((use) => use.op === 'Load' || use.op === 'FrameState' || isStoreToIt(use))) return null;
    // In a loop that the object is not made in, a later store comes before the next load.
    if (uses.some(isStoreToIt) && editor.blockOf(object) !== editor.blockOf(node)) return null;

    const store = nodes
      .slice(0, nodes.indexOf(node))
      .findLast((other) => isStoreToIt(other) && other.inputs[0] === object && other.payload === node.payload);
    return store ? store.inputs[1] : initialValue(object, node);
  });
}

definePlugin({ version: 1, passes: [{ name: 'replace-fields', run: replaceFields }] });
