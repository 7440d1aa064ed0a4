// Each length of a spread takes its own path.
function list() { return `${this?.name ?? ""}(${[...arguments]})`; }
const owner = { name: "owner", list };
class Keeper { constructor(...values) { this.text = values.join(""); } }

let results;
for (let i = 0; i < 100; i++) {
  results = [[], [1], [1, , 3], [0.5, 2, 3, 4], [1, 2, 3, 4, 5], new Int8Array(2), "ab"].map(
    (items) => `${owner.list(0, ...items)} ${list.call(owner, ...items, 9).length} ${new Keeper(...items).text}.`);
}
for (const line of results) print(line);
// expect: owner(0) 8 .
// expect: owner(0,1) 10 1.
// expect: owner(0,1,,3) 13 13.
// expect: owner(0,0.5,2,3,4) 18 0.5234.
// expect: owner(0,1,2,3,4,5) 18 12345.
// expect: owner(0,0,0) 12 00.
// expect: owner(0,a,b) 12 ab.

for (let i = 0; i < 100; i++) results = [...[1, 2], ...[0.5], ...[3], ...["a"], ...[1.5], ...[, 4]];
print(results.join(), 6 in results);
// expect: 1,2,0.5,3,a,1.5,,4 true

// A copy of an object shares nothing with it, and has only plain data properties.
const source = { a: 1, b: 0.5 };
Object.assign(source, { c: 3, d: 4, e: 5, f: 6 });
for (let i = 0; i < 100; i++) {
  const copy = { ...source, a: "changed", g: 7 };
  copy.f = i;
  results = [copy, source, { ...Object.freeze({ a: 1 }), a: 2 }, { ...{ get a() { return i; } } }, { ...null, ..."x" }];
}
print(JSON.stringify(results));
// expect: [{"a":"changed","b":0.5,"c":3,"d":4,"e":5,"f":99,"g":7},{"a":1,"b":0.5,"c":3,"d":4,"e":5,"f":6},{"a":2},{"a":99},{"0":"x"}]
