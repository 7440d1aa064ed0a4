// Ten more published npm packages doing their usual work. Same shape as kernels.js.
'use strict';

const ascii = (file) => require('fs').readFileSync(require.resolve(file), 'utf8').replace(/[^\0-\x7f]+/g, '?');

function digest(text) {
  let h = 0;
  for (let i = 0; i < text.length; i++) h = (Math.imul(h, 31) + text.charCodeAt(i)) | 0;
  return `${text.length}:${h}`;
}

const orders = (count) => Array.from({ length: count }, (_, i) => ({
  id: i,
  customer: `Customer <${(i * 7919) % 503}>, "${i % 3}"`,
  total: (i % 89) * 1.25,
  isPaid: i % 4 !== 0,
  tags: [`t${i % 7}`, `u${i % 11}`],
}));

module.exports = {
  yaml() {
    const yaml = require('js-yaml/dist/js-yaml.js');
    const data = orders(2000);
    return () => digest(JSON.stringify(yaml.load(yaml.dump(data))));
  },

  immutable() {
    const { List, Map } = require('immutable/dist/immutable.js');
    const data = orders(20000);
    return () => {
      const byCustomer = data.reduce(
        (map, order) => map.update(order.customer, List(), (list) => list.push(Map(order))), Map());
      const sums = byCustomer.map((list) => list.reduce((sum, order) => sum + order.get('total'), 0));
      return digest(JSON.stringify(sums.sortBy((_, key) => key)));
    };
  },

  handlebars() {
    const handlebars = require('handlebars/dist/handlebars.js');
    const source = '<table>{{#each orders}}<tr><td>{{@index}}<td>{{customer}}<td>' +
      '{{#if isPaid}}{{total}}{{else}}due{{/if}}<td>{{#each tags}}{{this}} {{/each}}</tr>{{/each}}</table>';
    const data = { orders: orders(5000) };
    return () => digest(handlebars.compile(source)(data));
  },

  decimal() {
    const Decimal = require('decimal.js/decimal.js').clone({ precision: 200 });
    return () => digest(Array.from({ length: 10 }, (_, i) => new Decimal(i + 2).sqrt().ln().exp().sin()).join());
  },

  pako() {
    const pako = require('pako/dist/pako.js');
    const bytes = Uint8Array.from(ascii('lodash/lodash.js'), (c) => c.charCodeAt(0));
    return () => {
      const packed = pako.gzip(bytes);
      return `${packed.length}:${pako.ungzip(packed).reduce((h, byte) => (h * 31 + byte) | 0, 0)}`;
    };
  },

  papaparse() {
    const papa = require('papaparse/papaparse.js');
    const data = orders(10000);
    return () => digest(JSON.stringify(papa.parse(papa.unparse(data), { header: true, dynamicTyping: true }).data));
  },

  terser() {
    const terser = require('terser/dist/bundle.min.js');
    const source = ascii('papaparse/papaparse.js');
    return () => digest(terser.minify_sync(source).code);
  },

  markdownIt() {
    const markdown = require('markdown-it/dist/markdown-it.js')({ typographer: true, linkify: true });
    const page = (ascii('terser/README.md') + ascii('immutable/README.md')).repeat(2);
    return () => digest(markdown.render(page));
  },

  katex() {
    const katex = require('katex/dist/katex.js');
    const formula = (i) => String.raw`\sum_{k=${i}}^n \frac{\sqrt{x_k^2 + ${i}}}{\binom{n}{k}} = ` +
      String.raw`\int_0^\infty \begin{pmatrix} a & b \\ c & e^{-t^${i % 9}} \end{pmatrix} dt`;
    return () => digest(Array.from({ length: 100 }, (_, i) => katex.renderToString(formula(i))).join());
  },

  moment() {
    const moment = require('moment/moment.js');
    return () => digest(Array.from({ length: 3000 }, (_, i) => {
      const day = moment.utc('2020-02-29 13:45', 'YYYY-MM-DD HH:mm').add(i * 37, 'hours');
      return `${day.format('dddd, MMMM Do YYYY [week] W')} ${day.from(day.clone().endOf('quarter'))}`;
    }).join());
  },
};
