// A small heap keeps the marker busy while old objects change shape, move between containers, and are read from weak
// tables.
// flags: --max-old-space-size=18 --max-semi-space-size=1
// modes: default interpreter,baseline,quick,llvm

let seed = 1;
const pick = (count) => ((seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 8) % count;
const make = (id) => ({ id, name: `item ${id}`, parts: [id, { id }], get: () => id });
const isIntact = (item) =>
  item.name === `item ${item.id}` && item.parts[1].id === item.id && item.get() === item.id &&
  (item.key === undefined || item[item.key].id === item.id);

const count = 10000;
const queue = Array.from({ length: count }, (_, id) => make(id));
const slots = Array.from({ length: count }, (_, id) => make(id));
const byId = new Map();
const notes = new WeakMap();
const dictionary = {};
function* juggle(held) {
  for (;;) held = yield held;
}
const juggler = juggle(make(0));
juggler.next();

let faults = 0;
for (let id = 0; id < 150000; id++) {
  const index = pick(count);
  const item = slots[index];
  if (!isIntact(item) || (notes.has(item) && notes.get(item).id !== item.id)) faults++;
  switch (pick(6)) {
    case 0:
      queue.push(item);
      slots[index] = queue.shift();
      break;
    case 1:
      slots[index] = byId.get(index % 500) ?? make(id);
      byId.set(index % 500, item);
      break;
    case 2:
      item.key ??= `key${id % 3000}`;
      item[item.key] = { id: item.id };
      notes.set(item, { id: item.id });
      break;
    case 3:
      slots[index] = dictionary[`name${index % 700}`] ?? make(id);
      delete dictionary[`name${index % 700}`];
      dictionary[`name${pick(700)}`] = item;
      break;
    default:
      slots[index] = juggler.next(make(id)).value;
  }
}
print(faults, queue.every(isIntact), slots.every(isIntact)); // expect: 0 true true
