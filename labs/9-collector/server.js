const record = (id) => ({ id, name: `record ${id}`, scores: [id, id + 1, id + 2] });
const cache = Array.from({ length: 20000 }, (_, id) => record(id));

// A request's data lives until this many more have come.
const OPEN_REQUESTS = 2000;
const open = new Array(OPEN_REQUESTS).fill(null);
let served = 0;
for (let id = 0; id < 200000; id++) {
  const rows = [];
  for (let k = 0; k < 20; k++) rows.push({ source: cache[(id * 7 + k) % cache.length], rank: k });
  served += open[id % OPEN_REQUESTS]?.length ?? 0;
  open[id % OPEN_REQUESTS] = rows;
}
print(served);
