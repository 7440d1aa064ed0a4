// A mistake in a function that is never called still stops the script before it starts.
print("not reached");
function unused() {
  return () => { let twice; let twice; };
}
// expect error: error_in_skipped_function.js:4
// expect error: SyntaxError: Identifier 'twice' has already been declared
