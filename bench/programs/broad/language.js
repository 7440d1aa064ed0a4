// Everyday use of each feature of the language. Each workload gives a checksum.
'use strict';

class Shape {
  static made = 0;
  #id = Shape.made++;
  constructor(size) { this.size = size; }
  get id() { return this.#id & 1; }
  #scale() { return 2; }
  area() { return this.size * this.#scale(); }
  static isShape(value) { return #id in value; }
}
const kinds = Array.from({ length: 8 }, (_, k) => class extends Shape {
  constructor(size) { super(size); this[`extra${k}`] = k; }
  area() { return super.area() + k; }
});
class Vector {
  constructor(x, y) { this.x = x; this.y = y; }
  plus(other) { return new Vector(this.x + other.x, this.y + other.y); }
  valueOf() { return this.x; }
  toString() { return `(${this.x}, ${this.y})`; }
}
class Emitter {
  listeners = {};
  on(name, listener) { (this.listeners[name] ??= []).push(listener); return this; }
  emit(name, ...values) { for (const listener of this.listeners[name] ?? []) listener(...values); }
}
class ParseError extends Error {}

function* count(limit) { for (let i = 0; i < limit; i++) yield i; }
function* mapped(items, change) { for (const item of items) yield change(item); }
function* walk(tree) { if (tree) { yield* walk(tree.left); yield tree.key; yield* walk(tree.right); } }
function insert(tree, key) {
  if (!tree) return { key, left: null, right: null };
  if (key < tree.key) tree.left = insert(tree.left, key);
  else tree.right = insert(tree.right, key);
  return tree;
}
function clone(value) {
  if (Array.isArray(value)) return value.map(clone);
  if (typeof value !== 'object' || value === null) return value;
  const copy = {};
  for (const key in value) copy[key] = clone(value[key]);
  return copy;
}
function equal(a, b) {
  if (typeof a !== 'object' || a === null) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], b[key]));
}
function total() { let t = 0; for (let i = 0; i < arguments.length; i++) t += arguments[i]; return t; }
const memoize = (f, cache = {}) => (x) => (x in cache ? cache[x] : (cache[x] = f(x)));
const compose = (...steps) => (x) => steps.reduce((value, step) => step(value), x);
const tag = (parts, ...values) => parts.reduce((out, part, i) => out + values[i - 1] + part);
const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

module.exports = ({ size, list, sum, vocabulary, words, integers, doubles, lines, text, records, dictionary, small }) => ({
  'class.construct': () => sum(integers, (n) => new Shape(n).area()),
  'class.megamorphic': () => sum(integers.map((n) => new kinds[n & 7](n)), (shape) => shape.area() + shape.size),
  'class.private': () => sum(integers, (n) => { const shape = new Shape(n); return Shape.isShape(shape) + (shape.id < 2); }),
  'class.instanceof': () => sum(records, (r) => sum([r, r.tags, r.name, kinds], (x) => (x instanceof Array) + (x instanceof Shape))),
  'class.define': () => sum(records, (r) => new (class { get a() { return r.id; } b() {} })().a),
  'class.values': () => doubles.reduce((v, x) => v.plus(new Vector(x, 1)), new Vector(0, 0)).x,
  'class.conversion': () => sum(integers, (n) => { const v = new Vector(n, 1); return +v + `${v}`.length; }),
  'class.events': () => { let t = 0; const e = new Emitter().on('a', (x) => (t += x)).on('b', (x, y) => (t -= y)); for (const n of integers) e.emit(n & 1 ? 'a' : 'b', n, 1); return t; },
  'object.for in': () => sum(words, (_, i) => { const r = records[i % records.length]; let t = 0; for (const key in r) t += r[key] ? key.length : 0; return t; }),
  'object.for in own': () => sum(words, (_, i) => { const r = records[i % records.length]; let t = 0; for (const key in r) if (r.hasOwnProperty(key)) t++; return t; }),
  'object.for in large': () => { let t = 0; for (const key in dictionary) t += dictionary[key]; return t; },
  'object.counts': () => { const counts = {}; for (const w of words) counts[w] = (counts[w] || 0) + 1; return counts[words[0]]; },
  'object.integer keys': () => { const seen = {}; for (const n of integers) seen[n] = (seen[n] ?? 0) + 1; return seen[integers[0]]; },
  'object.joined keys': () => { const grid = {}; return sum(integers, (n) => { const key = `${n % 50},${n % 37}`; return (grid[key] = (grid[key] ?? 0) + 1); }); },
  'object.delete': () => { const open = {}; return sum(words, (w) => (w in open ? delete open[w] : (open[w] = 0))); },
  'object.spread': () => sum(records, (r) => ({ ...r, score: 1, place: { ...r.place, y: 2 } }).place.y),
  'object.rest': () => sum(records, ({ id, tags, ...others }) => id + tags.length + others.score),
  'object.computed': () => sum(integers, (n) => ({ [vocabulary[n % 5]]: n, other: 1 }).other),
  'object.accessors': () => sum(records, (r) => { const o = { v: r.id, get twice() { return this.v * 2; }, set twice(x) { this.v = x / 2; } }; o.twice += 2; return o.v; }),
  'object.optional': () => sum(words, (_, i) => records[i]?.place?.y?.z ?? records[i]?.tags?.[1].length ?? 0),
  'object.clone': () => clone(records).length,
  'object.equal': () => equal(records, records),
  'object.symbols': () => { const key = Symbol('key'); return sum(integers, (n) => ({ [key]: n })[key]); },
  'object.prototypes': () => sum(records, (r) => { const child = Object.create(r); child.extra = 1; return child.id + child.extra; }),
  'pattern.arrays': () => sum(integers, (n) => { let [a, b = 2, ...others] = [n, undefined, 3, 4]; [a, b] = [b, a]; return a + others.length; }),
  'pattern.parameters': () => { const f = ({ x = 1, y = 2 } = {}, [z] = [3]) => x + y + z; return sum(integers, (n) => f({ x: n }) + f()); },
  'array.spread': () => sum(integers, (n) => [n, ...small, n].length),
  'array.grid': () => { const side = Math.floor(Math.sqrt(size)); const grid = list(side, () => Array(side).fill(0)); for (const n of integers) grid[n % side][(n >> 8) % side] += 0.5; return sum(grid, (row) => row[0]); },
  'array.stack': () => { const stack = []; return sum(integers, (n) => { while (stack.length && stack.at(-1) < n) stack.pop(); return stack.push(n); }); },
  'array.length': () => { const buffer = []; return sum(integers, (n) => { if (buffer.push(n, n) > 20) buffer.length = 0; return buffer.length; }); },
  'array.sort records': () => records.slice().sort((a, b) => b.score - a.score || (a.name < b.name ? -1 : 1))[3].id,
  'call.rest': () => { const f = (first, ...others) => first + others.length; return sum(integers, (n) => f(n) + f(n, 1, 2)); },
  'call.spread': () => sum(integers, (n) => Math.max(...small, n) + total(...small)),
  'call.arguments': () => sum(integers, (n) => total(n, 1) + total(n, 2, 3)),
  'call.apply': () => { const wrap = (f) => function () { return f.apply(this, arguments); }; const f = wrap(wrap((a, b) => a + b)); return sum(integers, (n) => f(n, 1)); },
  'call.closures': () => sum(integers.map((n) => () => n++), (next) => next() + next()),
  'call.compose': () => sum(integers, compose((x) => x + 1, (x) => x * 2, Math.abs)),
  'call.curry': () => { const add = (a) => (b) => (c) => a + b + c; return sum(integers, (n) => add(n)(1)(2)); },
  'call.memoize': () => sum(integers, ((f) => (n) => f(n % 500))(memoize((x) => x * x))),
  'call.recursion': () => fibonacci(Math.round(Math.log(size * 5) / Math.log(1.618))),
  'call.table': () => { const ops = { add: (a) => a + 1, sub: (a) => a - 1, neg: (a) => -a }; const names = Object.keys(ops); return sum(integers, (n) => ops[names[n % 3]](n + 1)); },
  'control.switch': () => sum(words, (w) => { switch (w[0]) { case 'a': case 'e': case 'i': return 1; case 'x': return 2; case 'z': return 3; default: return 0; } }),
  'control.typeof': () => { const mixed = [1, 'a', null, {}, 2.5, undefined, true, sum]; return sum(integers, (n) => (typeof mixed[n & 7]).length + (mixed[n & 7] == 1)); },
  'control.finally': () => { let open = 0; return sum(integers, (n) => { try { open++; return n & 1; } finally { open--; } }) + open; },
  'control.throw': () => sum(records, (r) => { try { if (r.active) throw new ParseError(r.name); return 0; } catch (error) { return error.message.length; } }),
  'control.throw value': () => sum(integers, (n) => { try { if (n & 1) throw n; return 0; } catch { return 1; } }),
  'control.eval': () => sum(list(size / 100, (i) => i), (i) => new Function('x', `return x * ${i} + 1`)(2)),
  'generator.loop': () => { let t = 0; for (const i of count(size)) t += i; return t; },
  'generator.chain': () => [...mapped(mapped(integers, (n) => n + 1), (n) => n * 2)].length,
  'generator.delegate': () => { let t = 0; for (const key of walk(records.reduce((tree, r) => insert(tree, r.score), null))) t += key; return t; },
  'generator.protocol': () => { let t = 0; for (const n of { [Symbol.iterator]() { let i = 0; return { next: () => ({ done: i >= size, value: i++ }) }; } }) t += n; return t; },
  'async.await': async () => { const f = async (n) => n + 1; let t = 0; for (const n of integers) t += await f(n); return t; },
  'async.all': async () => (await Promise.all(records.map(async (r) => { await null; return r.id; }))).length,
  'async.generator': async () => { async function* each() { for (const r of records) yield r.id; } let t = 0; for await (const id of each()) t += id; return t; },
  'async.reject': async () => { let t = 0; for (const r of records) await Promise.reject(r.id).catch((id) => (t += id)).finally(() => t++); return t; },
  'string.append': () => { let s = ''; for (const w of words) s += w + ' '; return s.charCodeAt(s.length >> 1); },
  'string.append and read': () => { let s = ''; for (const w of words) if (s[s.length - 1] !== w[0]) s = s.length > 2000 ? w : s + w; return s.length; },
  'string.template': () => sum(records, (r) => `<li id="${r.id}">${r.name}: ${r.score}</li>`.indexOf(':')),
  'string.tagged': () => sum(records, (r) => tag`${r.id} and ${r.name}`.length),
  'string.scan': () => { let t = 0; for (let i = 0; i < text.length; i++) { const c = text[i]; if ((c >= 'a' && c <= 'z') || c === '_') t++; } return t; },
  'string.compare': () => sum(words, (w, i) => (w < words[i >> 1]) + (w === words[i >> 2])),
  'string.tokens': () => sum(lines, (line) => { const out = []; let token = ''; for (const c of line) { if (c !== ' ') token += c; else { out.push(token); token = ''; } } return out.length; }),
  'number.hash': () => { let h = 2166136261; for (let i = 0; i < text.length; i++) h = Math.imul(h ^ text.charCodeAt(i), 16777619) >>> 0; return h; },
  'number.bigint': () => { let h = 1n; for (const n of integers) h = (h * 6364136223846793005n + BigInt(n)) & 0xffffffffffffffffn; return String(h); },
  'number.bigint modular': () => { let h = 1n; for (let i = 1n; i < size; i++) h = (h * i + 1n) % 1000000007n; return String(h); },
  'tree.insert': () => integers.reduce(insert, null).key,
  'proxy.traps': () => { const p = new Proxy({}, { set: (t, k, v) => ((t[k] = v), true), has: (t, k) => k in t }); return sum(words, (w) => (w in p ? 0 : (p[w] = 1))); },
});
