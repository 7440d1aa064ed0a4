// The explorer's page, in Chromium. Every test also fails on a console message, an exception or a request.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const process = require('node:process');
const { after, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');
const { findProgram, folder, inFolder, read, shell, shoal, write } = require('./support.cjs');

const views = ['Overview', 'Function', 'Graph', 'Deoptimizations', 'Shapes', 'Caches', 'Heap'];
const hooks = ['--allow-natives-syntax', '--expose-gc', '--predictable'];

const executablePath = process.env.CHROMIUM ?? findProgram('chromium');
const browser = executablePath && chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
after(async () => (await browser)?.close());

const printed = shoal([...hooks, '--explore=run.html', require.resolve('./program.js')]).stdout;

/** The body gets a page, and a function that opens a file in it. */
function pageTest(name, body) {
  test(name, { skip: !browser && 'chromium is not on PATH, and CHROMIUM does not name it' }, async () => {
    const page = await (await browser).newPage({ viewport: { width: 1600, height: 1200 } });
    page.setDefaultTimeout(30_000);
    const problems = [];
    page.on('console', (message) => problems.push(message.text()));
    page.on('pageerror', (error) => problems.push(error.stack));
    page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
    page.on(
      'request',
      (request) => request.isNavigationRequest() || request.url().startsWith('blob:') || problems.push(request.url()),
    );
    try {
      await body(page, async (file) => {
        await page.goto(pathToFileURL(inFolder(file)).href);
        await page.locator('main').waitFor();
      });
    } finally {
      await page.close();
      assert.deepEqual(problems, []);
    }
  });
}

const go = (page, view) => page.getByRole('navigation', { name: 'Views' }).getByText(view).click();
const pane = (page, title) => page.getByRole('region', { name: `${title} pane` });
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const see = (place, selector, hasText) => place.locator(selector, { hasText }).first().waitFor();

async function openFunction(page, name) {
  await page.getByRole('combobox').fill(name);
  await page.keyboard.press('Enter');
  await see(page, 'h1', name);
}

async function visitEveryView(page) {
  for (const view of views) {
    await go(page, view);
    await see(page, '[aria-current=true]', view);
    await page.locator('.card, .pane, .empty').first().waitFor();
    await page.getByText('Laying out').waitFor({ state: 'detached' });
  }
}

test('exploring does not change what a program prints', () => assert.equal(printed, '61\n3500069999\n'));

pageTest('the overview explains its findings, and leads to their source', async (page, open) => {
  await open('run.html');
  await see(page, '.findings li', 'This array went from int32 to double here.');
  const finding = page.locator('.findings li', {
    hasText: 'Two shapes reach this access to x, because x and y are added in different orders',
  });
  assert.equal(await finding.first().locator('mark').textContent(), 'x');
  const row = page.locator('.timeline tr', { hasText: 'farthest' });
  assert.equal(await row.locator('.deopt').count(), 1);
  assert.equal(await row.locator('.compile.llvm').count(), 2);
  await press(page, 'Linear');
  await page
    .locator('.activity')
    .dragTo(page.locator('.activity'), { sourcePosition: { x: 50, y: 30 }, targetPosition: { x: 300, y: 30 } });
  assert.match(page.url(), /scale=linear&from=[\d.]+&to=[\d.]+/);
  await press(page, 'Whole run');
  await finding.first().getByText('Two shapes').click();
  await see(pane(page, 'Bytecode'), '.line.selected', 'LdaNamedProperty a0, "x"');
});

pageTest('a selection shows in every pane, through inlining', async (page, open) => {
  await open('run.html');
  await openFunction(page, 'farthest');
  await pane(page, 'Source').locator('.line', { hasText: 'p.x * p.x' }).getByText('*').first().click();
  await see(pane(page, 'Syntax tree'), '.line.linked', 'Binary *');
  await see(pane(page, 'Bytecode'), '.line.linked', 'Mul');
  await see(pane(page, 'Graph'), '.node.linked', 'CheckedMul');
  await see(pane(page, 'LLVM IR'), '.line.linked', 'smul.with.overflow');
  await see(pane(page, 'Source'), '.token.caller', 'norm');

  await pane(page, 'x86-64').locator('.line.linked', { hasText: 'imul' }).first().click();
  await see(pane(page, 'Graph'), '.node.selected', 'CheckedMul');
  await see(pane(page, 'Source'), '.token.linked', '*');

  await page.reload();
  await see(pane(page, 'x86-64'), '.line.selected', 'imul');
  await press(page, 'Graph');
  await pane(page, 'Graph').waitFor({ state: 'detached' });
  await page.getByRole('navigation', { name: 'Compiles' }).getByText('baseline').click();
  await pane(page, 'Bytecode').locator('.line', { hasText: 'LdaSmi 0' }).first().click();
  await see(pane(page, 'x86-64'), '.line.linked');
  await see(pane(page, 'LLVM IR'), '.missing', 'Only llvm code has this.');
});

pageTest('the slider marks what each pass did, and blocks keep their order', async (page, open) => {
  await open('run.html');
  await go(page, 'Graph');
  await openFunction(page, 'scaled');
  await pane(page, 'Passes').getByText('eliminate-allocations').click();
  await see(page, '.node.removed', 'New');
  await see(pane(page, 'Remarks'), 'button', 'done');

  await openFunction(page, 'farthest');
  await see(page, '.loop');
  const passes = await page.locator('.passes li').count();
  const orders = new Map();
  for (let step = 0; step < passes - 1; step++) {
    await page.getByRole('slider').fill(String(step));
    await see(page, `.passes li:nth-child(${step + 1}) [aria-current=true]`);
    const blocks = await page.locator('.block').evaluateAll((all) =>
      all.map(({ children: [frame, head] }) => ({
        id: head.dataset.node,
        x: frame.x.baseVal.value,
        y: frame.y.baseVal.value,
      })),
    );
    for (const [a, b] of blocks.flatMap((first) => blocks.map((second) => [first, second]))) {
      const order = `${Math.sign(Math.round(a.x - b.x))},${Math.sign(a.y - b.y)}`;
      assert.equal(order, orders.get(`${a.id},${b.id}`) ?? order);
      orders.set(`${a.id},${b.id}`, order);
    }
  }
  assert.ok(orders.size > 9);
  await page.keyboard.press(']');
  await see(page, '.node.replaced', 'GuardShape');
  await see(page, '.node.added', 'Load[shape]');
});

pageTest('the floating view tells edges apart, finds nodes and shows their neighbours', async (page, open) => {
  await open('run.html');
  await go(page, 'Graph');
  await openFunction(page, 'farthest');
  await press(page, 'Floating');
  await press(page, 'Frame states');
  await see(page, '.node.state .shape');
  const looks = new Set();
  for (const kind of ['control', 'effect', 'value', 'state']) {
    looks.add(
      await page
        .locator(`.scroller .edge.${kind}`)
        .first()
        .evaluate((edge) => {
          const { strokeWidth, strokeDasharray } = edge.ownerDocument.defaultView.getComputedStyle(edge);
          return `${strokeWidth} ${strokeDasharray}`;
        }),
    );
  }
  assert.equal(looks.size, 4, 'edges differ in more than colour');

  await press(page, 'Frame states');
  await page.getByRole('searchbox', { name: 'Find nodes' }).fill('checkedmul');
  await page.keyboard.press('Enter');
  await see(page, '.node.selected.match', 'CheckedMul');
  await see(pane(page, 'Node'), 'dd', 'norm, inlined in farthest');
  await press(page, 'Neighbours');
  await page.locator('.node', { hasText: 'Start' }).waitFor({ state: 'detached' });
  await see(page, '.node.selected', 'CheckedMul');
  for (const button of ['Zoom in', 'Zoom out', 'Fit']) await press(page, button);
});

pageTest("a deoptimization's story has all five parts", async (page, open) => {
  await open('run.html');
  await go(page, 'Deoptimizations');
  const chapter = (title) => page.locator('.story > li', { hasText: title });
  await see(chapter('The guess'), '.failed', 'GuardShape');
  await see(chapter('The feedback behind it'), '.feedback', 'monomorphic');
  await see(chapter('The value that broke it'), 'dd', '{y, x}');
  await see(chapter('The frames rebuilt'), 'dd', 'function farthest');
  await see(chapter('What the next compile did differently'), '.feedback', '{y, x}');

  // The guard's frame state is several instructions before the multiplication, so neither factor is in it.
  await page.getByRole('navigation', { name: 'Deoptimizations' }).getByText('overflow').click();
  await see(page, 'h1', 'scaled');
  await see(chapter('The value that broke it'), 'code', 'Mul');
  assert.deepEqual(await chapter('The value that broke it').locator('dd').allTextContents(), ['70000', '50000']);
  await see(chapter('What the next compile did differently'), 'p', 'There was none');
});

pageTest('shapes, caches and the heap', async (page, open) => {
  await open('run.html');
  await go(page, 'Caches');
  await press(page, 'Polymorphic');
  const history = page.locator('tr', { hasText: 'p.x * p.x' }).first().locator('.history li');
  assert.match((await history.allTextContents()).join(), /^monomorphic.*\{x, y\},polymorphic.*\{y, x\}$/);
  await see(page, 'tr', 'packed int32 → packed double');
  await history.last().getByRole('link').click();
  await see(page, '.transition.selected', '+ x');
  await page.getByRole('group', { name: 'Transitions' }).press('ArrowLeft');
  await see(page, '.transition.selected', '+ y');
  await see(pane(page, 'Shape'), '.source', 'points.push');

  await go(page, 'Heap');
  await see(page, '.figures li', '1 major collection');
  await page.getByRole('img', { name: 'Old space' }).waitFor();
  await page.getByRole('img', { name: 'Pauses' }).waitFor();
});

pageTest('it works by keyboard, in light and dark', async (page, open) => {
  await open('run.html');
  const background = () =>
    page.locator('body').evaluate((body) => body.ownerDocument.defaultView.getComputedStyle(body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.notEqual(await background(), light);
  await page.keyboard.press('t');
  await page.waitForURL(/theme=light/);
  assert.equal(await background(), light);

  await page.keyboard.press('/');
  await page.keyboard.type('farth');
  await page.keyboard.press('Enter');
  await pane(page, 'Bytecode').getByRole('listbox').press('ArrowDown');
  await see(page, '.line.selected', 'LdaSmi 0');
  await page.keyboard.press('3');
  await see(page, '.passes');
  await page.getByRole('group', { name: 'Graph' }).press('ArrowDown');
  await see(page, '.node.selected', 'Start');
  await page.keyboard.press('?');
  await page.getByRole('dialog').waitFor();
});

pageTest('markup in a program stays text', async (page, open) => {
  const markup = '</script><img src=x onerror=alert(1)><!--details-->';
  const program = `// ${markup}
    const key = '${markup}';
    const holder = { '${markup}'(o) { return o['${markup}'] + '${markup}'; } };
    const fn = holder[key];
    %PrepareFunctionForOptimization(fn);
    fn({ [key]: 'a' }); fn({ [key]: 'b' });
    %OptimizeFunctionOnNextCall(fn);
    fn({ [key]: 'c' }); fn({ other: 1, [key]: '${markup}' });`;
  shoal([...hooks, '--explore=markup.html', write('<img src=x onerror=alert(2)>.js', program), markup]);
  assert.ok(!read('markup.html').includes('onerror=alert'));
  await open('markup.html');
  await visitEveryView(page);
  await go(page, 'Function');
  await see(page, 'h1', markup);
  await see(page, '.toolbar', '<img src=x onerror=alert(2)>.js');
  await see(pane(page, 'Source'), '.line', '</script><img');
  await see(pane(page, 'Bytecode'), '.line', markup);
  await see(page, '.command', markup);
  assert.equal(await page.locator('img').count(), 0);
});

pageTest('lines are right in a file with a byte order mark, CRLF and wide characters', async (page, open) => {
  shoal(['--explore=saved.html', write('saved.js', '\ufeff// é 😀\r\nconst a = [1];\r\n/* 😀 */ a.push(0.5);\r\n')]);
  await open('saved.html');
  await see(page, '.findings .spot', 'saved.js:3');
  assert.equal(await page.locator('.findings mark').textContent(), 'push');
});

pageTest('a run that throws, does not parse or runs out of memory has its page', async (page, open) => {
  const endings = [
    ['null.x', 'ended with status 1'],
    ['let 1', 'ended with status 1'],
    ['for (const all = []; ; ) all.push({ all })', 'ran out of memory'],
  ];
  for (const [i, [code, ending]] of endings.entries()) {
    shoal([`--explore=${i}.html`, '--max-old-space-size=16', '-e', code], 1);
    await open(`${i}.html`);
    await see(page, '.figures', ending);
    await visitEveryView(page);
  }
});

pageTest('an endless loop in optimized code can be interrupted', async (page, open) => {
  const code = 'function spin() { for (let i = 0; ; i = (i + 1) | 0) if (i === 1e6) print("running"); } spin()';
  const child = spawn(shell, ['--explore=stopped.html', '-e', code], { cwd: folder });
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
  await open('stopped.html');
  await see(page, '.figures', 'was interrupted by SIGINT');
  await see(page, '.timeline tr', 'spin');
  await visitEveryView(page);
});

pageTest('the page says what it leaves out', async (page, open) => {
  const code = 'function f(o) { return o.x; } for (let i = 0; i < 6000; i++) f({ x: i });';
  shoal(['--explore=many.html', '--eager', '--stress-deopt=1', '-e', code]);
  await open('many.html');
  await see(page, '.notice', /Left out.* later deoptimizations/);
  await visitEveryView(page);
});
