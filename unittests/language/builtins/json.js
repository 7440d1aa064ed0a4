// JSON.parse and JSON.stringify.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

const text = '[{"a":1,"b":"x"},{"a":1.5,"b":null},{"a":-2e3,"b":"\\u03c0\\n"},{"a":1,"a":2},{"1":0,"__proto__":[]}]';
print(JSON.stringify(JSON.parse(text)));
// expect: [{"a":1,"b":"x"},{"a":1.5,"b":null},{"a":-2000,"b":"π\n"},{"a":2},{"1":0,"__proto__":[]}]
print(JSON.parse('[0.1, 12345678901234567890, -0, 1E+2]').map((n) => (Object.is(n, -0) ? '-0' : n)));
// expect: 0.1,12345678901234567000,-0,100
print(JSON.parse('{"n": 1.50}', (key, value, { source }) => source ?? value).n, JSON.stringify([JSON.rawJSON('1e1000')]));
// expect: 1.50 [1e1000]
print(['', '[1,]', '01', '"\n"', '{a:1}', '[1] 2'].map((bad) => thrown(() => JSON.parse(bad))));
// expect: SyntaxError,SyntaxError,SyntaxError,SyntaxError,SyntaxError,SyntaxError
print(JSON.stringify({ u: undefined, f() {}, d: new Date(0), n: [NaN, new Number(1), Symbol()], s: '"\\\u0001\ud800😀' }));
// expect: {"d":"1970-01-01T00:00:00.000Z","n":[null,1,null],"s":"\"\\\u0001\ud800😀"}
print(JSON.stringify(JSON.stringify({ a: [1, {}], b: [] }, null, 1)));
// expect: "{\n \"a\": [\n  1,\n  {}\n ],\n \"b\": []\n}"
print(JSON.stringify({ a: 1, b: 2 }, ['b']), JSON.stringify({ a: 1 }, (key, value) => (key ? value + 1 : value)));
// expect: {"b":2} {"a":2}
const cyclic = {};
cyclic.self = [cyclic];
print(thrown(() => JSON.stringify(cyclic)), thrown(() => JSON.stringify(1n))); // expect: TypeError TypeError
