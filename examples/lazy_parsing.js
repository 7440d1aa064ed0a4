// A function is only pre-parsed until it is called, so `never` gets no tree at all. A function in parentheses is
// taken to be called at once, and is parsed with the code around it, before the first line runs.
//
// $ build/shoal --print-ast examples/lazy_parsing.js
// AST of <script>
// AST of atOnce
// the script starts
// AST of later

function later() { return 1; }
function never() { return 2; }

print('the script starts');
(function atOnce() {})();
later();
