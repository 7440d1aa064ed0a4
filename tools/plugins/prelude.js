// What a plugin in JavaScript sees: `definePlugin`, and the graph that its passes get. docs/writing-a-pass.md lists the
// members. This file evaluates to a function, which takes the functions of graph_bindings.cpp and returns those that
// script_plugin.cpp calls.
// @ts-check
(/** @type {Record<string, (...operands: unknown[]) => any>} */ host) => {
  'use strict';
  const VERSION = 1;

  /**
   * One object for each part of the graph, so that `===` compares them.
   * @template T
   */
  class Handles {
    /** @type {T[]} */
    made = [];
    /** @param {new (id: number) => T} Class */
    constructor(Class) {
      this.Class = Class;
    }
    /** @param {number} id */
    of = (id) => (this.made[id] ??= new this.Class(id));
    /** @param {number | null} id */
    orNull(id) {
      return id === null ? null : this.of(id);
    }
  }

  class Node {
    /** @param {number} id */
    constructor(id) {
      this.id = id;
    }
    get op() {
      return host.op(this.id);
    }
    get rep() {
      return host.rep(this.id);
    }
    get effect() {
      return host.effect(this.id);
    }
    get payload() {
      return host.payload(this.id);
    }
    get fields() {
      return host.fields(this.id);
    }
    get value() {
      return host.value(this.id);
    }
    /** @returns {Node[]} */
    get inputs() {
      return host.inputs(this.id).map(nodes.of);
    }
    /** @returns {Node} */
    get underlying() {
      return nodes.of(host.underlying(this.id));
    }
    get floats() {
      return host.floats(this.id);
    }
    get isGuard() {
      return host.is_guard(this.id);
    }
    get reason() {
      return host.reason(this.id);
    }
    get mayRunEarly() {
      return host.may_run_early(this.id);
    }
    /** @returns {Node | null} */
    get state() {
      return this.effect === 'exit' ? (this.inputs.at(-1) ?? null) : null;
    }
    get type() {
      return new Type(this.id);
    }
    /** @param {number} position @param {Node} input */
    setInput(position, input) {
      host.set_input(this.id, position, idOf(input));
    }
    toString() {
      return `${this.op} (node ${this.id})`;
    }
  }

  class Type {
    /** @param {number} id */
    constructor(id) {
      this.id = id;
    }
    get range() {
      const [min, max] = host.range(this.id);
      return { min, max };
    }
    /** @param {string} name */
    is(name) {
      return host.type_is(this.id, name);
    }
    /** @param {string} name */
    mayBe(name) {
      return host.type_may_be(this.id, name);
    }
    toString() {
      return host.type(this.id);
    }
  }

  class Block {
    /** @param {number} index */
    constructor(index) {
      this.index = index;
    }
    get nodes() {
      return host.block_nodes(this.index).map(nodes.of);
    }
    /** @returns {Block[]} */
    get predecessors() {
      return host.predecessors(this.index).map(blocks.of);
    }
    /** @returns {Block[]} */
    get successors() {
      return host.successors(this.index).map(blocks.of);
    }
    /** @returns {Block | null} */
    get dominator() {
      return blocks.orNull(host.dominator(this.index));
    }
    get frequency() {
      return host.frequency(this.index);
    }
    /** @returns {Loop | null} */
    get loop() {
      return loops.orNull(host.loop_of(this.index));
    }
  }

  class Loop {
    /** @param {number} index */
    constructor(index) {
      this.header = blocks.of(index);
    }
    /** @returns {Loop | null} */
    get parent() {
      return loops.orNull(host.parent_loop(this.header.index));
    }
    get blocks() {
      return host.loop_blocks(this.header.index).map(blocks.of);
    }
  }

  const nodes = new Handles(Node);
  const blocks = new Handles(Block);
  const loops = new Handles(Loop);

  /** @param {unknown} node */
  function idOf(node) {
    if (node instanceof Node && nodes.made[node.id] === node) return node.id;
    throw new TypeError(
      node instanceof Node ? 'this node is from another graph' : `expected a node, not ${String(node)}`,
    );
  }

  /** @typedef {(node: Node) => Node | null | undefined} Callback */
  /** @param {Callback} callback */
  const withIds = (callback) => (/** @type {number} */ id) => {
    const result = callback(/** @type {Node} */ (nodes.orNull(id)));
    return result ? idOf(result) : null;
  };

  class Editor {
    get name() {
      return host.name();
    }
    get nodes() {
      return host.nodes().map(nodes.of);
    }
    get blocks() {
      return Array.from({ length: host.block_count() }, (_, index) => blocks.of(index));
    }
    get loops() {
      return this.blocks.filter((block) => block.loop?.header === block).map((block) => block.loop);
    }
    /** @param {string} name */
    parameter(name) {
      return host.parameter(name);
    }

    /** @param {Callback} visit */
    rewrite(visit) {
      host.rewrite(withIds(visit));
    }
    removed() {
      return nodes.of(host.removed());
    }
    /** @param {Node} node @param {string} pattern */
    match(node, pattern) {
      const items = host.match(idOf(node), pattern);
      if (!items) return null;
      /** @type {Record<string, Node>} */
      const found = {};
      for (let i = 0; i < items.length; i += 2) found[items[i]] = nodes.of(items[i + 1]);
      return found;
    }
    /** @param {TemplateStringsArray} texts @param {unknown[]} operands */
    emit(texts, ...operands) {
      if (!Array.isArray(texts)) throw new TypeError('emit takes a template, as in emit`Add ${x}, 1`');
      /** @type {number[]} */
      const ids = [];
      const spell = (/** @type {unknown} */ operand) => {
        if (operand === undefined || operand === null) throw new TypeError(`an operand is ${operand}`);
        return operand instanceof Node ? `_${ids.push(idOf(operand)) - 1}` : String(operand);
      };
      const text = texts.reduce((start, next, i) => start + spell(operands[i - 1]) + next);
      return nodes.orNull(host.emit(text, ...ids));
    }
    /** @param {Node} condition @param {Callback} then @param {Callback} otherwise */
    choose(condition, then, otherwise) {
      return nodes.orNull(host.choose(idOf(condition), withIds(then), withIds(otherwise)));
    }
    /** @param {Loop} loop @param {Callback} add */
    beforeLoop(loop, add) {
      return nodes.orNull(host.before_loop(loop.header.index, withIds(add)));
    }
    /** @param {string} text */
    done(text) {
      host.remark(true, text);
    }
    /** @param {string} text */
    missed(text) {
      host.remark(false, text);
    }

    /** @param {Node} node */
    uses(node) {
      return host.uses(idOf(node)).map(nodes.of);
    }
    /** @param {Node} node */
    blockOf(node) {
      return blocks.orNull(host.block_of(idOf(node)));
    }
    /** @param {Node} a @param {Node} b */
    dominates(a, b) {
      return host.dominates(idOf(a), idOf(b));
    }
    /** @param {Node} a @param {Node} b */
    mayAlias(a, b) {
      return host.may_alias(idOf(a), idOf(b));
    }
    /** @param {Node} node @param {Loop} loop */
    isInvariant(node, loop) {
      return host.is_invariant(idOf(node), loop.header.index);
    }
    /** @param {Node} node @param {Loop} loop */
    mayChange(node, loop) {
      return host.may_change(idOf(node), loop.header.index);
    }
  }

  /** @typedef {{name: string, description?: string, parameters?: object, run: (editor: Editor) => void}} Pass */
  /** @typedef {(question: object) => unknown} Policy */
  /** @typedef {{version?: number, passes?: Pass[], tiering?: Policy, inlining?: Policy}} Plugin */
  /** @type {Plugin} */
  let plugin = {};

  /** @param {Plugin} definition */
  function definePlugin(definition) {
    if (plugin.version) throw new TypeError('definePlugin can be called only once');
    if (definition?.version !== VERSION) {
      throw new TypeError(
        `it asks for version ${definition?.version} of the interface, and this is version ${VERSION}`,
      );
    }
    const unknown = Object.keys(definition).find((key) => !['version', 'passes', 'tiering', 'inlining'].includes(key));
    if (unknown) throw new TypeError(`a plugin has a version, passes, tiering and inlining, but no '${unknown}'`);
    if (definition.passes?.some((pass) => typeof pass.name !== 'string' || typeof pass.run !== 'function')) {
      throw new TypeError('each pass needs a name, and a function to run');
    }
    plugin = definition;
  }

  /** @param {Policy | undefined} policy @param {{verdict: unknown} & Record<string, unknown>} question */
  const decide = (policy, question) => Boolean(policy?.(question) ?? question.verdict);

  // Standard output belongs to the program.
  console.log = console.error;
  Object.assign(globalThis, { definePlugin, print: console.error });

  return {
    passes: () =>
      (plugin.passes ?? []).map((pass) => [
        pass.name,
        pass.description ?? '',
        ...Object.entries(pass.parameters ?? {}).flat(),
      ]),
    has: (/** @type {'tiering' | 'inlining'} */ policy) => plugin[policy] !== undefined,
    run(/** @type {number} */ index) {
      nodes.made = [];
      plugin.passes?.[index].run(new Editor());
    },
    tiering: (/** @type {unknown[]} */ ...[name, tier, isForLoop, calls, iterations, size, discards, verdict]) =>
      decide(plugin.tiering, { function: name, tier, isForLoop, calls, iterations, size, discards, verdict }),
    inlining: (/** @type {unknown[]} */ ...[caller, callee, tier, size, inlinedSize, depth, frequency, verdict]) =>
      decide(plugin.inlining, { caller, callee, tier, size, inlinedSize, depth, frequency, verdict }),
    explain(/** @type {any} */ error) {
      const frames = String(error?.stack)
        .split('\n')
        .filter((line) => /^ +at .*:\d+/.test(line));
      const place = frames.find((frame) => !frame.includes('shoal:plugin'));
      return String(error) + (place ? `, ${place.trim()}` : '');
    },
  };
};
