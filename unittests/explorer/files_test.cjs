// The files that the shell writes for other tools.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { findProgram, inFolder, read, shell, shoal, write } = require('./support.cjs');

// Nearly all of its time is in `inner`, which is inlined into `outer`.
const busy = write(
  'busy.js',
  `function inner(n) { let sum = 0; for (let i = 0; i < n; i++) sum = (sum * 31 + i) | 0; return sum; }
function outer(n) { return inner(n) + inner(n + 1); }
let total = 0;
for (let i = 0; i < 30000; i++) total += outer(1000);
outer(0.5);
gc();`,
);
const options = ['--predictable', '--expose-gc'];

test('--cpu-prof finds the time in a function that was inlined', () => {
  shoal([...options, '--cpu-prof=busy.cpuprofile', busy]);
  const { nodes, samples, timeDeltas, startTime, endTime } = JSON.parse(read('busy.cpuprofile'));
  assert.equal(samples.length, timeDeltas.length);
  assert.ok(timeDeltas.reduce((sum, delta) => sum + delta) <= endTime - startTime);
  const parentOf = (node) => nodes.find((other) => other.children?.includes(node.id));
  for (const node of nodes) {
    assert.equal(node.hitCount, samples.filter((id) => id === node.id).length);
    assert.equal(parentOf(node) === undefined, node.callFrame.functionName === '(root)');
  }
  const inProgram = nodes.filter((node) => node.callFrame.url.endsWith('/busy.js'));
  const hottest = inProgram.reduce((most, node) => (node.hitCount > most.hitCount ? node : most));
  const stack = [hottest, parentOf(hottest), parentOf(parentOf(hottest))].map(({ callFrame }) => [
    callFrame.functionName,
    callFrame.lineNumber,
  ]);
  assert.deepEqual(stack, [
    ['inner', 0],
    ['outer', 1],
    ['<script>', 0],
  ]);
  assert.ok(nodes.some((node) => node.callFrame.functionName === '(compiler)'));
});

test('--trace-events has balanced slices for stacks and compiles, and each deoptimization and collection', () => {
  shoal([...options, '--trace-events', '--stats=stats.json', busy]);
  const { traceEvents } = JSON.parse(read('shoal.trace.json'));
  const stats = JSON.parse(read('stats.json'));
  const count = (wanted) => traceEvents.filter(wanted).length;
  assert.ok(count(({ ph, name }) => ph === 'B' && name === 'inner') > 0);
  assert.equal(
    count(({ ph }) => ph === 'B'),
    count(({ ph }) => ph === 'E'),
  );
  assert.equal(
    count(({ ph }) => ph === 'b'),
    count(({ ph }) => ph === 'e'),
  );
  assert.ok(stats.compiles.llvm > 0 && stats.deopts > 0);
  assert.equal(
    count(({ ph, name }) => ph === 'b' && name === 'llvm compile'),
    stats.compiles.llvm,
  );
  assert.equal(
    count(({ name }) => name?.startsWith('deoptimize')),
    stats.deopts,
  );
  assert.equal(
    count(({ name }) => name === 'major collection'),
    stats.gc.major,
  );
});

test('--perf names each piece of code', () => {
  const map = `/tmp/perf-${shoal([...options, '--perf', busy]).pid}.map`;
  const lines = fs.readFileSync(map, 'utf8');
  fs.rmSync(map);
  for (const tier of ['baseline', 'quick', 'llvm'])
    assert.match(lines, new RegExp(`^[0-9a-f]+ [0-9a-f]+ inner busy.js:1 \\[${tier}`, 'm'));
});

test(
  'Graphviz draws what --dump-dot and shoal-opt --dot write',
  { skip: !findProgram('dot') && 'dot is not on PATH' },
  () => {
    const draw = (input) => execFileSync('dot', ['-Tsvg'], { input, encoding: 'utf8' });
    const code = String.raw`function f(o) { let s = 0; while (s < 9) s += o['"\\&lt;']; return s; }
    for (let i = 0; i < 9; i++) f({ '"\\&lt;': 1 });`;
    shoal(['--eager', '--max-tier=quick', '--filter=f', '--dump-dot=graphs', '-e', code]);
    const built = fs.readdirSync(inFolder('graphs')).filter((name) => name.endsWith('-f-quick-00-build.dot'));
    assert.match(draw(read(`graphs/${built[0]}`)), /Load\[.*&amp;lt;/);

    const ir = 'ir 1\ngraph "g"\nb0:\n  x = Parameter[0] : raw int32\n  y = Add x, 0\n  z = BoxInt32 y\n  Return z\n';
    const dot = (...args) =>
      draw(execFileSync(path.join(shell, '../shoal-opt'), ['-', '--dot', ...args], { input: ir }));
    assert.match(dot('--passes=simplify'), /BoxInt32/);
    assert.doesNotMatch(dot('--passes=lower'), /BoxInt32/);
  },
);

// Each exit then describes its registers, and steps the interpreter to the guard's instruction.
test('exploring changes no output, wherever code deoptimizes', () => {
  const stress = ['--eager', '--max-tier=quick', '--stress-deopt=5', '--explore=stress.html'];
  for (const topic of ['classes', 'control', 'generators']) {
    const tests = path.join(require.resolve('./program.js'), '../../language', topic);
    for (const file of fs.readdirSync(tests).filter((name) => name.endsWith('.js'))) {
      const program = ['--allow-natives-syntax', '--expose-gc', path.join(tests, file)];
      assert.equal(shoal([...stress, ...program]).stdout, shoal(['--max-tier=interpreter', ...program]).stdout, file);
    }
  }
});

test('a mistake on the command line loses nothing', () => {
  const program = write('precious.js', 'print(1)');
  assert.match(shoal([`--explore=${program}`, program], 2).stderr, /would be overwritten/);
  assert.equal(shoal(['--cpu-prof', program]).stdout, '1\n');
  assert.equal(read(program), 'print(1)');

  shoal([`--explore=${write('old.html', 'an earlier run')}`, 'missing.js'], 2);
  assert.equal(read('old.html'), 'an earlier run');
  const refused = shoal(['--explore=nowhere/run.html', program], 2);
  assert.match(refused.stderr, /cannot write nowhere\/run.html: No such file/);
  assert.equal(refused.stdout, '');
  assert.match(shoal(['--explore=/dev/full', program], 1).stderr, /No space left/);
});
