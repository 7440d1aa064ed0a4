let log;
const resource = (name, fails) => ({ [Symbol.dispose]() { log.push(name); if (fails) throw name; } });

function scoped() {
  using a = resource("a"), none = null, b = resource("b");
  for (using c of [resource("c"), resource("d")]) log.push("body");
  return log.push("return");
}
for (let i = 0; i < 100; i++) { log = []; scoped(); }
print(log.join());
// expect: body,c,body,d,return,b,a

try {
  using a = resource("first", true);
  throw "body";
} catch (error) {
  print(error.name, error.error, error.suppressed);
}
// expect: SuppressedError first body

(async () => {
  log = [];
  {
    await using slow = { async [Symbol.asyncDispose]() { await null; log.push("slow"); } };
    await using plain = resource("plain");
  }
  print(log.join());
})();
// expect: plain,slow
