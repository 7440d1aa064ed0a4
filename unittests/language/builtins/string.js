// String methods, on Latin-1 and on wider text.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

const show = (value) => JSON.stringify(value);
const long = 'the quick brown fox jumps over the lazy dog';
print(long.indexOf('lazy'), long.lastIndexOf('the'), (long + 'π').indexOf('dogπ'), long.includes('π'), long.endsWith('dog'));
// expect: 35 31 40 false true
print(long.slice(-3), long.substring(9, 4), long.substr(4, 5), long.at(-1), long.charCodeAt(99), '😀'.codePointAt(0));
// expect: dog quick quick g NaN 128512
print(show('a,b,,c'.split(',', 3)), show('ab'.split('')), show(''.split(',')), show(' \u2003a\n'.trim()));
// expect: ["a","b",""] ["a","b"] [""] "a"
print('5'.padStart(6, 'ab'), 'π'.padEnd(3, '.'), 'ab'.repeat(3), 'a'.concat(1, 2), String.raw`a\n${1}`);
// expect: ababa5 π.. ababab a12 a\n1
print('Straße ÿ'.toUpperCase(), 'ΑΣ Hi'.toLowerCase(), 'e\u0301'.normalize().length, ['b', 'C', 'á'].sort((a, b) => a.localeCompare(b)));
// expect: STRASSE Ÿ ας hi 1 á,b,C
print('a-b-c'.replace('-', '[$&$`$$]'), 'a-b-c'.replaceAll('-', (_, index) => index), 'ab'.replaceAll('', '.'));
// expect: a[-a$]b-c a1b3c .a.b.
print([...'a😀'].length, '\ud800'.isWellFormed(), escape('a\ud800'.toWellFormed()), String.fromCodePoint(0x1f600), 'x'.link('"'));
// expect: 2 false a%uFFFD 😀 <a href="&quot;">x</a>
print(encodeURIComponent('é😀/'), encodeURI('a b/?'), decodeURI('%C3%A9%2F'), unescape('%u03C0%41'));
// expect: %C3%A9%F0%9F%98%80%2F a%20b/? é%2F πA
print(thrown(() => decodeURIComponent('%C0%80')), thrown(() => 'ab'.repeat(2 ** 30)), thrown(() => 'a'.startsWith(/a/)));
// expect: URIError RangeError TypeError
print(Symbol.for('a') === Symbol.for('a'), Symbol.keyFor(Symbol.iterator), Symbol('d').description, String(Symbol.iterator));
// expect: true undefined d Symbol(Symbol.iterator)

// Equality at each length around a word, in each encoding and as a slice.
const spellings = (text) => [text, `${'.'.repeat(30)}${text}`.slice(30), `π${'.'.repeat(30)}${text}`.slice(31)];
let wrongComparisons = 0;
for (const letter of 'aπ') {
  for (let length = 0; length < 30; length++) {
    const text = letter.repeat(length);
    for (const a of spellings(text)) {
      wrongComparisons += spellings(text).some((b) => a !== b || ![b].includes(a) || !({ [b]: 1 })[a]);
      for (let i = 0; i <= length; i++)
        wrongComparisons += spellings(`${text.slice(0, i)}\0${text.slice(i + 1)}`).includes(a);
    }
  }
}
print(wrongComparisons); // expect: 0

// A search finds its text after a gap of any length, and not where only the first character fits.
const afterGap = (gap) => `${'.'.repeat(gap)}G${'.'.repeat(gap)}GET${'.'.repeat(gap % 20)}`;
print(Array.from({ length: 300 }, (_, gap) => gap).filter((gap) => afterGap(gap).indexOf('GET') !== 2 * gap + 1 || afterGap(gap).includes('GOT')).length); // expect: 0
