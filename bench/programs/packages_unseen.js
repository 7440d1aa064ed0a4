// Five npm packages that nothing was tuned on. Same shape as kernels.js.
'use strict';

const ascii = (file) => require('fs').readFileSync(require.resolve(file), 'utf8').replace(/[^\0-\x7f]+/g, '?');

module.exports = {
  lunr() {
    const lunr = require('lunr/lunr.js');
    const paragraphs = ascii('immutable/README.md').split('\n\n');
    return () => {
      const index = lunr(function () {
        this.field('text');
        paragraphs.forEach((text, id) => this.add({ id, text }));
      });
      return ['map', 'persistent data', 'colect~2', 'iter*'].map((query) => index.search(query).length).join();
    };
  },

  diff() {
    const diff = require('diff/dist/diff.js');
    const before = ascii('papaparse/papaparse.js');
    const after = before.replaceAll('config', 'options');
    return () => diff.diffWords(before, after).length + diff.createPatch('papaparse.js', before, after).length;
  },

  beautify() {
    const beautify = require('js-beautify/js/lib/beautify.js').js_beautify;
    const source = ascii('lodash/lodash.min.js');
    return () => beautify(source).length;
  },

  chess() {
    const { Chess } = require('chess.js/dist/cjs/chess.js');
    return () => {
      const game = new Chess();
      for (let turn = 0; turn < 40 && !game.isGameOver(); turn++) {
        const moves = game.moves();
        game.move(moves[(turn * 7) % moves.length]);
      }
      return `${game.fen()} ${game.perft(2)}`;
    };
  },

  json5() {
    const json5 = require('json5/dist/index.js');
    const data = Array.from({ length: 2000 }, (_, id) => ({ id, name: `it's ${id}`, place: [id / 8, -id], 'is-new': id % 2 === 0 }));
    return () => JSON.stringify(json5.parse(json5.stringify(data, null, 2))).length;
  },
};
