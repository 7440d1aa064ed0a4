// Times everyday use of the standard library, on any engine that has `console.log` or `print`:
//
//     shoal bench/builtins.js [PATTERN]
//
// Each line gives a case's name, its best time in milliseconds, and a checksum on which engines must agree.
'use strict';

const log = typeof console === 'object' ? console.log : print;
const filter = new RegExp((typeof process === 'object' && process.argv[2]) || '');

let seed = 1;
const random = (limit) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 1, (seed >>> 8) % limit);
const list = (length, make) => Array.from({ length }, (_, i) => make(i));
const word = () => list(2 + random(8), () => String.fromCharCode(97 + random(26))).join('');

const vocabulary = list(3000, word);
const words = list(20000, () => vocabulary[random(vocabulary.length)]);
const integers = list(20000, () => random(1000000));
const doubles = integers.map((n) => n / 7);
const lines = list(2000, (i) =>
  `2024-0${1 + (i % 9)}-1${i % 10} ${word()}@${word()}.com "GET /${word()}/${word()}?id=${random(9999)}" ${word()} <b>${word()}</b>`);
const text = lines.join('\n');
const wideText = text.replaceAll('GET', 'ПОЛУЧИТЬ');
const records = list(2000, (id) =>
  ({ id, name: word(), score: random(10000) / 100, active: id % 2 === 0, tags: list(3, word), place: { x: random(99), y: null } }));
const json = JSON.stringify(records);
const indentedJson = JSON.stringify(records, null, 2);
const dictionary = Object.fromEntries(words.map((w, i) => [w, i]));
const dictionaryJson = JSON.stringify(dictionary);
const numbersJson = JSON.stringify(doubles);
const small = [5, 3, 8, 1, 9, 2];
const floats = Float64Array.from(doubles);
const map = new Map(words.map((w, i) => [w, i]));

function sum(items, measure) {
  let total = 0;
  for (let i = 0; i < items.length; i++) total += measure(items[i], i);
  return total;
}

const cases = {
  'array.map': () => integers.map((n) => n + 1).filter((n) => n & 1).reduce((a, b) => a + b, 0),
  'array.map small': () => sum(integers, (n) => small.map((m) => m + n).length),
  'array.find': () => sum(integers, (n) => small.findIndex((m) => m === n % 10) + small.some((m) => m > n)),
  'array.sort numbers': () => integers.slice().sort((a, b) => a - b)[999],
  'array.sort strings': () => words.slice().sort()[999],
  'array.sort small': () => sum(integers, () => small.slice().sort((a, b) => a - b)[0]),
  'array.slice concat': () => sum(integers, (n) => small.slice(1).concat(small, n).length),
  'array.splice': () => { const a = small.slice(); return sum(integers, (n) => a.splice(2, 1, n)[0]); },
  'array.shift': () => { const a = integers.slice(0, 50); return sum(integers, (n) => (a.push(n), a.shift())); },
  'array.shift long': () => { const a = integers.slice(0, 10000); return sum(integers, (n) => (a.push(n), a.shift())); },
  'array.indexOf': () => sum(records, (r) => integers.indexOf(integers[r.id]) + vocabulary.includes(words[r.id])),
  'array.join': () => words.join(' ').length + integers.join().length,
  'array.from': () => Array.from({ length: 20000 }, (_, i) => i).length + Array.from(map.keys()).length,
  'array.fill': () => sum(integers, (n) => new Array(16).fill(n).length),
  'array.flat': () => records.flatMap((r) => r.tags).length + records.map((r) => r.tags).flat().length,
  'array.unshift': () => { const a = []; for (let i = 0; i < 5000; i++) a.unshift(words[i]); return a.length; },
  'array.sort default': () => integers.slice().sort()[999],
  'array.sort nearly': () => { const a = list(20000, (i) => (i % 1000 ? i : -i)); return a.sort((x, y) => x - y)[5]; },
  'array.concat long': () => { let a = []; for (let i = 0; i < 1000; i++) a = a.concat([words[i]]); return a.length; },
  'array.push spread': () => { const a = []; for (const r of records) a.push(...r.tags); return a.length; },
  'array.lastIndexOf': () => sum(list(200, (i) => i), (i) => integers.lastIndexOf(integers[i])),
  'array.reverse': () => sum(records, (r) => r.tags.toReversed().at(-1).length + small.slice().reverse()[0]),
  'array.entries': () => { let total = 0; for (const [i, n] of integers.entries()) total += i ^ n; return total; },
  'array.sparse': () => { const a = []; a[2e5] = 1; return a.indexOf(1) + a.filter(Boolean).length + a.join('').length; },
  'array.arguments': () => sum(integers, function () { return Array.prototype.slice.call(arguments, 1).length; }),
  'array.join short': () => sum(records, (r) => r.tags.join('-').length + small.join().length),
  'object.dictionary': () => Object.keys(dictionary).length + Object.entries(dictionary).length + Object.values(dictionary)[9],
  'object.assign large': () => Object.assign({}, dictionary)[words[0]],
  'object.defineProperty': () => sum(records, (r) => Object.defineProperty({}, 'a', { get: () => r.id, enumerable: true }).a),
  'object.getPrototypeOf': () => sum(words, (_, i) => Object.getPrototypeOf(records[i % 2000]) === Object.prototype),
  'object.keys': () => sum(integers, (_, i) => Object.keys(records[i % 2000]).length),
  'object.entries': () => sum(records, (r) => Object.entries(r).length + Object.values(r).length),
  'object.assign': () => sum(records, (r) => Object.assign({}, r, r.place).x),
  'object.fromEntries': () => sum(records, (r) => Object.fromEntries([['a', r.id], ['b', 2], ['c', 3]]).a),
  'object.hasOwn': () => sum(words, (w) => Object.prototype.hasOwnProperty.call(records[0], w) + Object.hasOwn(records[1], 'id')),
  'object.create': () => sum(records, (r) => Object.freeze(Object.defineProperty(Object.create(null), 'a', { value: r.id })).a),
  'object.toString': () => sum(words, (w, i) => Object.prototype.toString.call(i & 1 ? w : small).length),
  'function.bind': () => sum(integers, (n) => Math.max.bind(null, 1)(n) + Math.min.apply(null, small)),
  'string.split': () => sum(text.split('\n'), (line) => line.split(' ').length),
  'string.indexOf': () => sum(lines, (line) => line.indexOf('?id=') + line.lastIndexOf('/') + line.startsWith('2024-01')),
  'string.slice': () => sum(words, (w) => w.slice(1).length + w.substring(0, 2).length + w.trim().length),
  'string.case': () => sum(words, (w) => w.toUpperCase().toLowerCase().length),
  'string.replace': () => sum(lines, (line) => line.replace('GET', 'POST').length + line.replaceAll('/', '::').length),
  'string.pad': () => sum(integers, (n) => String(n).padStart(8, '0').length + '-'.repeat(n % 9).length),
  'string.localeCompare': () => vocabulary.slice().sort((a, b) => a.localeCompare(b))[99],
  'string.codePointAt': () => { let total = 0; for (let i = 0; i < 50000; i++) total += wideText.codePointAt(i); return total; },
  'string.for of': () => { let total = 0; for (const c of text) total += c === ' '; return total; },
  'string.wide case': () => wideText.toLowerCase().length + wideText.normalize('NFD').length,
  'string.accented case': () => sum(words, (w) => `é${w}`.toUpperCase().length),
  'string.characters': () => sum(words, (w) => w.split('').reverse().join('').length),
  'string.replace long': () => { let s = text; for (let i = 0; i < 200; i++) s = s.replace('GET', 'PUT'); return s.length; },
  'string.fromCharCode': () => sum(records, () => String.fromCharCode.apply(null, small).length + String.fromCodePoint(0x1f600).length),
  'string.iterate': () => [...text].length,
  'string.uri': () => sum(lines, (line) => decodeURIComponent(encodeURIComponent(line)).length),
  'regexp.test': () => sum(words, (w) => /^[a-m]\w*s$/.test(w)),
  'regexp.exec': () => sum(lines, (line) => /^(\d+)-(\d+)-(\d+) (\w+)@([\w.]+) "(GET|POST) ([^"]*)"/.exec(line)[7].length),
  'regexp.match': () => text.match(/[\w.]+@\w+\.com/g).length + text.match(/\b\w{7}\b/g).length,
  'regexp.search rare': () => text.search(/quick|brown|foxes/i) + text.search(/<i>.*?<\/i>/),
  'regexp.wide': () => wideText.match(/\p{Lu}+ \S+/gu).length,
  'regexp.matchAll': () => sum([...text.matchAll(/<(?<tag>\w+)>(.*?)<\/\1>/g)], (m) => m.groups.tag.length),
  'regexp.replace': () => text.replace(/\s+/g, ' ').length + text.replace(/(\d+)-(\d+)/g, '$2/$1').length,
  'regexp.replace callback': () => sum(lines, (line) => line.replace(/[<>"&]/g, (c) => `&#${c.charCodeAt(0)};`).length),
  'regexp.construct': () => sum(list(300, () => random(1e6)), (n) => new RegExp(`^${words[0]}\\s+(\\d+|x${n})$`, 'i').test(lines[0])) * 0,
  'regexp.keywords': () => text.match(new RegExp(`\\b(?:${vocabulary.slice(0, 200).join('|')})\\b`, 'g'))?.length,
  'regexp.ignore case': () => text.match(/get \/[a-z]+/gi).length,
  'regexp.trim': () => sum(lines, (line) => line.replace(/^\s+|\s+$/g, '').length + /\.(js|json)$/.test(line)),
  'regexp.lines': () => text.match(/^2024-03.*$/gm).length,
  'regexp.nested': () => sum(lines, (line) => /"(?:[^"\\]|\\.)*"/.exec(line)[0].length + /(?:\w+\.)+com(?=\s)/.exec(line).index),
  'regexp.split': () => text.split(/[\s,]+/).length,
  'regexp.sticky': () => { const token = /\s+|\d+|\w+|"[^"]*"|./y; let n = 0; while (token.exec(text)) n++; return n; },
  'json.parse': () => JSON.parse(json).length + JSON.parse(indentedJson).length,
  'json.stringify': () => JSON.stringify(records).length + JSON.stringify(records, null, 2).length,
  'json.dictionary': () => JSON.stringify(JSON.parse(dictionaryJson)).length,
  'json.numbers': () => JSON.stringify(JSON.parse(numbersJson)).length,
  'json.reviver': () => JSON.parse(json, (_, value) => value).length,
  'json.wide': () => JSON.stringify([wideText, ...lines]).length + JSON.stringify(['π', records]).length,
  'json.small': () => sum(records, (r) => JSON.parse(JSON.stringify(r)).id),
  'map.strings': () => { const m = new Map(); for (const w of words) m.set(w, (m.get(w) || 0) + 1); return m.size; },
  'map.integers': () => { const m = new Map(); return sum(integers, (n) => (m.set(n, n), m.has(n + 1) + m.delete(n - 1))); },
  'map.iterate': () => { let total = 0; for (let i = 0; i < 10; i++) for (const [k, v] of map) total += k.length + v; return total; },
  'map.objects': () => { const m = new Map(); return sum(words, (_, i) => m.set(records[i % 2000], i).has(records[7])); },
  'map.cache': () => { const m = new Map(); return sum(words, (w) => (m.delete(w), m.set(w, 1), m.size > 500 && m.delete(m.keys().next().value))); },
  'map.forEach': () => { let total = 0; for (let i = 0; i < 10; i++) map.forEach((v) => (total += v)); return total; },
  'map.copy': () => sum(small, () => new Map(map).size + new Set(map.keys()).size),
  'set.iterate': () => { const s = new Set(small); return sum(integers, () => { let t = 0; for (const n of s) t += n; return t; }); },
  'set.unique': () => [...new Set(integers)].length + sum(records, () => new Set(small).size),
  'weakmap': () => { const m = new WeakMap(); return sum(records, (r) => m.set(r, r.id).get(r)); },
  'iterator.helpers': () => integers.values().filter((n) => n & 1).map((n) => n * 2).take(5000).toArray().length,
  'typed.sort': () => floats.slice().sort()[999],
  'typed.small': () => sum(integers, (n) => { const a = new Uint8Array(16); a.set(small); return a.subarray(2, 8).fill(n)[0]; }),
  'typed.callbacks': () => floats.map((x) => x * 2).reduce((a, b) => a + b, 0) + Array.from(floats).length,
  'typed.dataView': () => { const v = new DataView(floats.buffer); return sum(integers, (_, i) => v.getUint16(i) + v.getInt8(i)); },
  'number.toString': () => sum(doubles, (x) => String(x).length + (x | 0).toString(16).length),
  'number.toFixed': () => sum(doubles, (x) => x.toFixed(2).length),
  'number.parse': () => sum(words, (_, i) => parseInt(lines[i % 2000]) + parseFloat('3.25e2') + Number('42')),
  'math': () => Math.round(sum(doubles, (x) => Math.hypot(x, 3) + Math.log2(x + 1) + Math.sign(x) + (Math.random() < 2))),
  'math.random': () => sum(doubles, () => Math.floor(Math.random() * 0.5)),
  'bigint': () => { let n = 1n; for (let i = 1n; i < 1500n; i++) n *= i; return n.toString().length; },
  'date': () => sum(records, (r) => { const d = new Date(r.id * 1e9); return d.getMonth() + d.getUTCDay() + Date.parse(d.toISOString()); }),
  'error': () => sum(records, (r) => new TypeError(r.name).message.length),
  'reflect': () => { const p = new Proxy(records[1], { get: (t, k, r) => Reflect.get(t, k, r) }); return sum(words, () => p.id); },
  'promise.then': () => integers.reduce((promise, n) => promise.then((total) => total + n), Promise.resolve(0)),
  'promise.all': async () => (await Promise.all(integers.map((n) => new Promise((resolve) => resolve(n))))).length,
};

async function main() {
  for (const [name, run] of Object.entries(cases)) {
    if (!filter.test(name)) continue;
    let best = Infinity;
    let checksum;
    for (const end = performance.now() + 80; performance.now() < end;) {
      const start = performance.now();
      checksum = await run();
      best = Math.min(best, performance.now() - start);
    }
    log(`${name}\t${best.toFixed(4)}\t${checksum}`);
  }
}
main();
