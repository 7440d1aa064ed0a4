// A stack trace is the same whichever tier runs a frame, and whether or not the frame was inlined.
function Thing(fails) { if (fails) throw new Error('made'); }
const maker = { get made() { return new Thing(this.fails); } };
function outer(fails) { maker.fails = fails; return (() => maker.made).call(null); }
function trace(fails) {
  try { outer(fails); } catch (e) { return e.stack.split('\n').slice(1, 5).map((line) => line.replace(/[^ (]*\//, '').trim()).join('\n'); }
}
const first = trace(true);
let differences = 0;
for (let i = 0; i < 30000; i++) if (trace(i % 100 === 0) !== (i % 100 === 0 ? first : undefined)) differences++;
print(first.split('\n').map((line) => line.match(/:(\d+):\d+/)[1] + (line.includes('new Thing') ? ' new' : '')).join(), differences);
// expect: 2 new,3,4,4 0
