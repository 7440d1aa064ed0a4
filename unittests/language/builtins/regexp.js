// RegExp objects, and the string methods that use them.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

const show = (value) => JSON.stringify(value);
const date = /(?<year>\d{4})-(?<month>\d\d)(x)?/d.exec('on 2021-03');
print(show(date), date.index, show(date.groups), show(date.indices));
// expect: ["2021-03","2021","03",null] 3 {"year":"2021","month":"03"} [[3,10],[3,7],[8,10],null]
print(RegExp.$1, RegExp.lastMatch, show(RegExp.leftContext)); // expect: 2021 2021-03 "on "
const word = /\w+/g;
print(word.test('ab cd'), word.lastIndex, word.exec('ab cd'), word.exec('ab cd'), word.lastIndex);
// expect: true 2 cd null 0
print('a1b22'.match(/\d+/g), 'a1b22'.search(/b/), [...'a1b22'.matchAll(/\d+/g)].map((match) => match.index));
// expect: 1,22 2 1,3
print('john smith'.replace(/(?<first>\w+) (\w+)/, '$2, $<first>$3'), 'abc'.replace(/(b)|x/g, (...rest) => rest.join('|')));
// expect: smith, john$3 ab|b|1|abcc
print(show('a, b;c'.split(/\s*([,;])\s*/)), show('a😀'.split(/(?:)/u)), '😀😀'.replace(/(?:)/gu, '-'));
// expect: ["a",",","b",";","c"] ["a","😀"] -😀-😀-
print(new RegExp('a/\n', 'yi'), RegExp.escape('a.b c'), thrown(() => new RegExp('(')), thrown(() => RegExp('', 'gg')));
// expect: /a\/\n/iy \x61\.b\x20c SyntaxError SyntaxError
print('ab'.repeat(50000).replace(/^(?:a|b)*$/, 'whole')); // expect: whole

// Changing the prototype ends the fast paths.
const { exec } = RegExp.prototype;
let calls = 0;
RegExp.prototype.exec = function (text) { calls++; return exec.call(this, text); };
const replaced = 'a-a'.replace(/a/g, '$&$&');
RegExp.prototype.exec = exec;
print(replaced, calls); // expect: aa-aa 3
Object.defineProperty(RegExp.prototype, 'global', { value: false });
print(/a/g.flags.length); // expect: 0
