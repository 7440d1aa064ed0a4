// Runs one program on any engine's shell, and reports the time of each step. shoal-bench appends a call of `drive`.
/* exported drive */

/** @param {Job} job */
function drive(job) {
  const hostRequire = typeof require === 'function' ? require : null;
  const hostProcess = globalThis.process;
  const say = typeof print === 'function' ? print : console.log;
  const now = typeof preciseTime === 'function' ? () => Number(preciseTime?.()) * 1e3 : () => performance.now();
  /** @type {(path: string) => string} */
  const readText = hostRequire
    ? (path) => hostRequire('fs').readFileSync(path, 'utf8')
    : typeof std === 'object'
      ? std.loadFile
      : read;
  const report = (/** @type {object} */ message) => say(`\n${job.marker}${JSON.stringify(message)}`);

  // Lends each shell what scripts take for granted in the others.
  globalThis.print ??= say;
  globalThis.read ??= readText;
  globalThis.console ??= /** @type {Console} */ ({ log: say, info: say, warn: say, error: say });
  globalThis.load ??=
    typeof std === 'object' ? std.loadScript : (path) => hostRequire?.('vm').runInThisContext(readText(path), path);

  // A script that ends by exiting has only ended its step.
  const EXIT = Symbol('exit');
  globalThis.quit = (status) => {
    throw status ? new Error(`the script exited with status ${status}`) : EXIT;
  };
  if (hostProcess) hostProcess.exit = globalThis.quit;

  // One CommonJS loader for all engines, so that they run the same code.
  const texts = new Map();
  const modules = new Map();
  const folderOf = (/** @type {string} */ path) => path.slice(0, path.lastIndexOf('/'));

  /** @param {string} path @returns {string | undefined} */
  function textOf(path) {
    try {
      if (!texts.has(path)) texts.set(path, readText(path)?.replace(/^\uFEFF?(#!.*)?/, ''));
    } catch {
      return undefined;
    }
    return texts.get(path);
  }

  /** @param {string} path @returns {string | undefined} */
  function fileAt(path) {
    const parts = [];
    for (const part of path.split('/')) {
      if (part === '..') parts.pop();
      else if (part !== '.') parts.push(part);
    }
    const base = parts.join('/');
    const main = JSON.parse(textOf(`${base}/package.json`) ?? '{}').main;
    return (
      (main && fileAt(`${base}/${main}`)) ||
      ['.js', '.json', '/index.js', ''].map((ending) => base + ending).find((file) => textOf(file) !== undefined)
    );
  }

  /** @param {string} name @param {string} folder */
  function find(name, folder) {
    if (/^\.{0,2}\//.test(name)) return fileAt(name[0] === '/' ? name : `${folder}/${name}`);
    const places = [];
    for (let above = folder; above; above = folderOf(above)) places.push(`${above}/node_modules`);
    return [...places, ...job.moduleFolders].map((place) => fileAt(`${place}/${name}`)).find(Boolean);
  }

  /** @param {string} folder */
  function requireFrom(folder) {
    /** @param {string} name */
    function require(name) {
      const path = find(name, folder);
      if (!path && hostRequire) return hostRequire(name);
      if (!path && /^(node:)?fs$/.test(name)) return { readFileSync: (/** @type {string} */ file) => readText(file) };
      if (!path) throw new Error(`cannot find module '${name}'`);
      if (!modules.has(path)) {
        modules.set(path, { exports: path.endsWith('.json') ? JSON.parse(texts.get(path)) : {} });
        if (!path.endsWith('.json')) bodyOf(path)(modules.get(path));
      }
      return modules.get(path).exports;
    }
    require.resolve = (/** @type {string} */ name) => find(name, folder);
    return require;
  }

  /** @param {string} path */
  function bodyOf(path) {
    const body = new Function('module', 'exports', 'require', '__filename', '__dirname', `{${textOf(path)}\n}`);
    return (/** @type {{exports: unknown}} */ module) => {
      const require = Object.assign(requireFrom(folderOf(path)), { main: path === job.path ? module : undefined });
      try {
        body.call(module.exports, module, module.exports, require, path, folderOf(path));
      } catch (error) {
        if (error !== EXIT) throw error;
      }
    };
  }

  // The promises that a script's body has left behind are part of its step.
  function settle() {
    if (typeof drainMicrotasks === 'function') drainMicrotasks();
    return globalThis.setImmediate && new Promise((resolve) => setImmediate?.(resolve));
  }

  /** @type {number[]} */
  const ms = [];
  /** @type {string[]} */
  const results = [];

  /** @param {() => unknown} step */
  async function time(step) {
    const start = now();
    let result = step();
    if (result instanceof Promise) result = await result;
    ms.push(now() - start);
    if (results.length < job.comparedSteps) results.push(describe(result));
    if (ms.length === 1) report({ event: 'stepped' });
  }

  /** @param {unknown} result */
  function describe(result) {
    try {
      return Object(result) === result ? JSON.stringify(result) : String(result);
    } catch {
      return typeof result;
    }
  }

  /** @param {() => unknown} step */
  async function repeat(step) {
    const start = now();
    while (ms.length < job.leastSteps || (ms.length < job.mostSteps && now() - start < job.ms)) await time(step);
  }

  // Gives what the script exports, and its body unless it is an ECMAScript module, which runs only once.
  async function start() {
    /** @type {(module: {exports: unknown}) => void} */
    let body;
    try {
      body = bodyOf(job.path);
    } catch {
      /** @type {any} */
      let namespace;
      await time(async () => void (namespace = await import(job.path)));
      return { exported: namespace.default ?? namespace };
    }
    const module = { exports: {} };
    await time(() => (body(module), settle()));
    return { exported: module.exports, step: () => (body({ exports: {} }), settle()) };
  }

  async function runScript() {
    const { exported, step } = await start();
    const names = Object.keys(Object(exported)).filter((name) => typeof exported[name] === 'function');
    const isWhole = typeof exported !== 'function' && names.length === 0;
    if (job.kind === 'list') return { names: typeof exported === 'function' ? [] : names };
    if (isWhole) return step ? repeat(step) : undefined;

    ms.length = results.length = 0;
    const entry = job.entry ? () => exported[job.entry]() : exported;
    let prepared;
    await time(() => (prepared = entry()));
    if (typeof prepared !== 'function') return repeat(entry);
    ms.length = results.length = 0;
    return repeat(prepared);
  }

  function runAreWeFastYet() {
    const benchmark = requireFrom('')(job.path).newInstance();
    return repeat(() => {
      if (!benchmark.innerBenchmarkLoop(job.size)) throw new Error('the benchmark found its result wrong');
    });
  }

  // Octane does its own timing, and gives a score.
  function runOctane() {
    for (const name of ['require', 'module', 'exports']) Reflect.deleteProperty(globalThis, name);
    for (const path of job.files) globalThis.load(path);
    globalThis.BenchmarkSuite.RunSuites({
      NotifyResult: (_, score) => void (ms[0] ??= 1e6 / score),
      NotifyError(_, error) {
        throw error;
      },
    });
  }

  const run = { script: runScript, list: runScript, awfy: runAreWeFastYet, octane: runOctane }[job.kind];
  (async () => run())().then(
    (answer) => report({ event: 'done', ms, results, ...answer }),
    (error) => report({ event: 'failed', error: String(error) }),
  );
}
