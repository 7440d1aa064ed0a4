function numberValues(editor) {
  editor.rewrite((node) => {
    // Return an earlier node that has the same value, or null.
    return null;
  });
}

definePlugin({ version: 1, passes: [{ name: 'number-values', run: numberValues }] });
