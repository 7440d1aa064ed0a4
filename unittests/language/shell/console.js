class Point { constructor() { this.x = 1; this.y = -0; } }
class Pixel extends Point {}
const cycle = { name: 'root', children: [] };
cycle.children.push({ parent: cycle });
console.log('text', 1.5, null, undefined, 10n, Symbol('s'), [ 'a', "it's" ]);
console.log(new Point(), Point, Pixel, function named() {}, () => {}, async function* produce() {});
console.log({ a: { b: { c: { d: 1 } } }, 'two words': [[[[1]]]], [Symbol('key')]: 2, 3: 4 });
console.log(cycle);
console.log(new Map([['k', { v: 1 }]]), new Set([1, 'a']), new Map(), new WeakSet(), Object.create(null));
console.log([1, , , 4], Object.assign([1], { extra: true }), new Uint8Array(3), (function () { return arguments; })(1));
console.log(new Date(0), new Date(NaN), /a+/gi, new Number(3), new String('ab'), Math.max, Promise.resolve(4));
console.log({ get a() { return 1; }, set b(v) {}, get c() { return 1; }, set c(v) {} }, new Proxy({ p: 1 }, {}).p);
console.log(Array.from({ length: 30 }, (_, i) => i * i));
console.log(Array.from({ length: 8 }, (_, i) => 'word'.repeat(i % 3 + 1)));
console.log(new Array(120).fill(7));
console.log({ description: 'long enough to need a line of its own', other: 'and so is this one, more or less' });
console.log('%s has %d items (%i%%) %j %O %c!', 'cart', '3', 49.9, { a: 1 }, [1], 'color: red', 'more');
console.group('group');
console.log('a\nb');
console.groupEnd();
console.count();
console.count();
console.table([{ a: 1, b: 'x' }, { a: 22 }, 5]);

// expect: text 1.5 null undefined 10n Symbol(s) [ 'a', "it's" ]
// expect: Point { x: 1, y: -0 } [class Point] [class Pixel extends Point] [Function: named] [Function (anonymous)] [AsyncGeneratorFunction: produce]
// expect: {
// expect:   '3': 4,
// expect:   a: { b: { c: [Object] } },
// expect:   'two words': [ [ [Array] ] ],
// expect:   Symbol(key): 2
// expect: }
// expect: <ref *1> { name: 'root', children: [ { parent: [Circular *1] } ] }
// expect: Map(1) { 'k' => { v: 1 } } Set(2) { 1, 'a' } Map(0) {} WeakSet { <items unknown> } [Object: null prototype] {}
// expect: [ 1, <2 empty items>, 4 ] [ 1, extra: true ] Uint8Array(3) [ 0, 0, 0 ] [Arguments] { '0': 1 }
// expect: 1970-01-01T00:00:00.000Z Invalid Date /a+/gi [Number: 3] [String: 'ab'] [Function: max] Promise { 4 }
// expect: { a: [Getter], b: [Setter], c: [Getter/Setter] } 1
// expect: [
// expect:     0,   1,   4,   9,  16,  25,  36,  49,
// expect:    64,  81, 100, 121, 144, 169, 196, 225,
// expect:   256, 289, 324, 361, 400, 441, 484, 529,
// expect:   576, 625, 676, 729, 784, 841
// expect: ]
// expect: [
// expect:   'word',
// expect:   'wordword',
// expect:   'wordwordword',
// expect:   'word',
// expect:   'wordword',
// expect:   'wordwordword',
// expect:   'word',
// expect:   'wordword'
// expect: ]
// expect: [
// expect:   7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
// expect:   7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
// expect:   7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
// expect:   7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
// expect:   7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
// expect:   7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
// expect:   7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
// expect:   7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
// expect:   7, 7, 7, 7,
// expect:   ... 20 more items
// expect: ]
// expect: {
// expect:   description: 'long enough to need a line of its own',
// expect:   other: 'and so is this one, more or less'
// expect: }
// expect: cart has 3 items (49%) {"a":1} [ 1 ] ! more
// expect: group
// expect:   a
// expect:   b
// expect: default: 1
// expect: default: 2
// expect: ┌─────────┬────┬─────┬────────┐
// expect: │ (index) │ a  │ b   │ Values │
// expect: ├─────────┼────┼─────┼────────┤
// expect: │ 0       │ 1  │ 'x' │        │
// expect: │ 1       │ 22 │     │        │
// expect: │ 2       │    │     │ 5      │
// expect: └─────────┴────┴─────┴────────┘
