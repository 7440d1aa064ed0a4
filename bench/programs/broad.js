// The broad set: small everyday workloads, each at a small and a large size. With BROAD_SCALE=10 in the environment,
// both are ten times as large.
'use strict';

const families = [require('./broad/library.js'), require('./broad/language.js')];
const scale = Number(globalThis.process?.env.BROAD_SCALE ?? 1);

function makeData(size) {
  let seed = 1;
  const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 1), (seed >>> 8) % limit);
  const list = (length, make) => Array.from({ length }, (_, i) => make(i));
  const word = () => list(2 + random(8), () => String.fromCharCode(97 + random(26))).join('');
  function sum(items, measure) {
    let total = 0;
    for (let i = 0; i < items.length; i++) total += measure(items[i], i);
    return total;
  }

  const vocabulary = list(Math.min(size * 0.15, 3000), word);
  const words = list(size, () => vocabulary[random(vocabulary.length)]);
  const integers = list(size, () => random(1000000));
  const doubles = integers.map((n) => n / 7);
  const lines = list(size / 10, (i) => `2024-0${1 + (i % 9)}-1${i % 10} ${word()}@${word()}.com ` +
    `"GET /${word()}/${word()}?id=${random(9999)}" ${word()} <b>${word()}</b>`);
  const text = lines.join('\n');
  const records = list(size / 10, (id) => ({
    id, name: word(), score: random(10000) / 100, active: id % 2 === 0, tags: list(3, word), place: { x: random(99), y: null },
  }));
  const dictionary = Object.fromEntries(words.map((w, i) => [w, i]));
  return {
    size, random, list, sum, vocabulary, words, integers, doubles, lines, text, records, dictionary,
    wideText: text.replaceAll('GET', 'ПОЛУЧИТЬ'),
    json: JSON.stringify(records),
    indentedJson: JSON.stringify(records, null, 2),
    dictionaryJson: JSON.stringify(dictionary),
    numbersJson: JSON.stringify(doubles),
    small: [5, 3, 8, 1, 9, 2],
    floats: Float64Array.from(doubles),
    map: new Map(words.map((w, i) => [w, i])),
  };
}

for (const family of families) {
  for (const name of Object.keys(family({}))) {
    for (const [label, size] of Object.entries({ small: 200, large: 20000 }))
      exports[`${name}/${label}`] = () => family(makeData(size * scale))[name];
  }
}
