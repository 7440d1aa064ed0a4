// A board on which a walker leaves a trail. Its coordinates are relative to the centre.
const SIZE = 16;
const board = new Int32Array(SIZE * SIZE);

const column = (x) => (x + SIZE * 4) & (SIZE - 1);
const mix = (hash, value) => (Math.imul(hash, 32) + value) | 0;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const lowByte = (word) => (word << 24) >> 24;
const highByte = (word) => (word << 16) >>> 24;
const stride = (word) => lowByte(word & 255) >> 4;

function turn(word) {
  const bits = word & 1023;
  return (bits >> 3) - ((bits & 255) & 63);
}

function walk(steps) {
  let x = 0;
  let y = 0;
  let word = 1;
  for (let i = 0; i < steps; i++) {
    word = (word + 3) & 0xffff;
    x = clamp(x + stride(word), -40, 40);
    y = clamp(y + turn(word) + highByte(word), -40, 40);
    board[column(y) * SIZE + column(x)] += i;
  }
  return board.reduce(mix, 0) ^ board.indexOf(0) ^ board.reduce((sum, cell, index) => sum + cell * index, 0);
}

print(walk(20), walk(40), walk(400));
