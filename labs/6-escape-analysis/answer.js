// What the allocation put in the field that the load reads, or null if it left that empty.
function initialValue(allocation, load) {
  return allocation.inputs[allocation.fields.indexOf(load.payload)] ?? null;
}

function replaceFields(editor) {
  editor.rewrite((node) => {
    const found = editor.match(node, 'Load(object:New)');
    if (!found || node.inputs.length > 1) return null;
    // Return the value that found.object has in this field, where that is certain.
    return null;
  });
}

definePlugin({ version: 1, passes: [{ name: 'replace-fields', run: replaceFields }] });
