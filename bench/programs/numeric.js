// Ten numeric programs in everyday style, which the engine was not tuned on. Same shape as kernels.js.
'use strict';

function randomNumbers(seed) {
  return () => {
    seed = (seed * 16807) % 2147483647;
    return seed / 2147483647;
  };
}

module.exports = {
  nearestNeighbours() {
    const random = randomNumbers(1);
    const point = () => Array.from({ length: 64 }, () => Math.floor(random() * 17));
    const known = Array.from({ length: 1000 }, point);
    const queries = Array.from({ length: 80 }, point);
    function distance(a, b) {
      let sum = 0;
      for (let i = 0; i < a.length; i++) sum += Math.abs(a[i] - b[i]);
      return sum;
    }
    function nearest(query) {
      let best = -1;
      let bestDistance = Infinity;
      known.forEach((candidate, index) => {
        const d = distance(query, candidate);
        if (d < bestDistance) {
          bestDistance = d;
          best = index;
        }
      });
      return best;
    }
    return () => queries.map(nearest).reduce((a, b) => a + b);
  },

  lowPass() {
    const signal = Float32Array.from({ length: 48000 }, (_, i) => Math.sin(i / 7) + Math.sin(i / 90));
    const taps = Array.from({ length: 63 }, (_, i) => (0.54 - 0.46 * Math.cos((2 * Math.PI * i) / 62)) / 34);
    function filter(input) {
      const output = new Float32Array(input.length);
      for (let n = taps.length - 1; n < input.length; n++) {
        let sum = 0;
        for (let k = 0; k < taps.length; k++) sum += taps[k] * input[n - k];
        output[n] = sum;
      }
      return output;
    }
    return () => filter(filter(signal))[30000].toFixed(5);
  },

  gauss() {
    const random = randomNumbers(2);
    const size = 200;
    const system = Array.from({ length: size }, () => Array.from({ length: size + 1 }, random));
    function solve(matrix) {
      const a = matrix.map((row) => [...row]);
      const n = a.length;
      for (let column = 0; column < n; column++) {
        let pivot = column;
        for (let row = column + 1; row < n; row++) if (Math.abs(a[row][column]) > Math.abs(a[pivot][column])) pivot = row;
        [a[column], a[pivot]] = [a[pivot], a[column]];
        for (let row = 0; row < n; row++) {
          if (row === column) continue;
          const factor = a[row][column] / a[column][column];
          for (let k = column; k <= n; k++) a[row][k] -= factor * a[column][k];
        }
      }
      return a.map((row, i) => row[n] / row[i]);
    }
    return () => solve(system)[0].toFixed(6);
  },

  life() {
    const width = 200;
    const height = 150;
    function next(cells) {
      const result = new Uint8Array(cells.length);
      for (let y = 1; y < height - 1; y++) {
        for (let x = 1; x < width - 1; x++) {
          const i = y * width + x;
          const around = cells[i - width - 1] + cells[i - width] + cells[i - width + 1] + cells[i - 1] + cells[i + 1] +
            cells[i + width - 1] + cells[i + width] + cells[i + width + 1];
          result[i] = around === 3 || (around === 2 && cells[i] === 1) ? 1 : 0;
        }
      }
      return result;
    }
    return () => {
      const random = randomNumbers(3);
      let cells = Uint8Array.from({ length: width * height }, () => (random() < 0.3 ? 1 : 0));
      for (let generation = 0; generation < 60; generation++) cells = next(cells);
      return cells.reduce((alive, cell) => alive + cell, 0);
    };
  },

  subsetSums() {
    const random = randomNumbers(4);
    const items = Array.from({ length: 300 }, () => ({ weight: 1 + Math.floor(random() * 90), value: Math.floor(random() * 500) }));
    function bestValue(capacity) {
      let best = new Array(capacity + 1).fill(0);
      for (const { weight, value } of items) {
        const next = best.slice();
        for (let room = weight; room <= capacity; room++) next[room] = Math.max(best[room], best[room - weight] + value);
        best = next;
      }
      return best[capacity];
    }
    return () => bestValue(5000) + bestValue(8000);
  },

  savings() {
    function simulate(people, years) {
      const random = randomNumbers(5);
      const balances = new Array(people).fill(1000);
      const deposits = balances.map(() => 50 + random() * 200);
      for (let month = 0; month < years * 12; month++) {
        const rate = 1 + (random() - 0.45) / 20;
        for (let i = 0; i < people; i++) {
          balances[i] = balances[i] * rate + deposits[i];
          if (balances[i] > 50000) balances[i] -= (balances[i] - 50000) * 0.001;
        }
      }
      return balances.reduce((sum, balance) => sum + balance, 0) / people;
    }
    return () => simulate(8000, 40).toFixed(2);
  },

  correlation() {
    const random = randomNumbers(6);
    const series = Array.from({ length: 40 }, () => Array.from({ length: 1000 }, random));
    const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
    function pearson(xs, ys) {
      const meanX = mean(xs);
      const meanY = mean(ys);
      let xy = 0;
      let xx = 0;
      let yy = 0;
      for (let i = 0; i < xs.length; i++) {
        xy += (xs[i] - meanX) * (ys[i] - meanY);
        xx += (xs[i] - meanX) ** 2;
        yy += (ys[i] - meanY) ** 2;
      }
      return xy / Math.sqrt(xx * yy);
    }
    return () => mean(series.map((xs) => mean(series.map((ys) => pearson(xs, ys))))).toFixed(9);
  },

  sepia() {
    const pixels = Uint8ClampedArray.from({ length: 640 * 480 * 4 }, (_, i) => (i * 31) % 256);
    function tone(data) {
      const out = new Uint8ClampedArray(data.length);
      for (let i = 0; i < data.length; i += 4) {
        const [r, g, b] = [data[i], data[i + 1], data[i + 2]];
        out[i] = 0.393 * r + 0.769 * g + 0.189 * b;
        out[i + 1] = 0.349 * r + 0.686 * g + 0.168 * b;
        out[i + 2] = 0.272 * r + 0.534 * g + 0.131 * b;
        out[i + 3] = data[i + 3];
      }
      return out;
    }
    return () => tone(tone(tone(pixels)))[1002];
  },

  collatz() {
    function steps(n) {
      let count = 0;
      while (n !== 1) {
        n = n % 2 === 0 ? n / 2 : 3 * n + 1;
        count++;
      }
      return count;
    }
    return () => {
      let longest = 0;
      for (let n = 100000; n < 120000; n++) longest = Math.max(longest, steps(n));
      return longest;
    };
  },

  polynomials() {
    function multiply(a, b) {
      const product = new Array(a.length + b.length - 1).fill(0);
      for (let i = 0; i < a.length; i++) {
        for (let j = 0; j < b.length; j++) product[i + j] += a[i] * b[j];
      }
      return product;
    }
    const die = new Array(20).fill(1 / 20);
    return () => {
      let chances = die;
      for (let i = 0; i < 7; i++) chances = multiply(chances, chances);
      let total = 0;
      for (let i = 0; i < 3; i++) total += Math.max(...multiply(chances.slice(0, 1000 + i), chances));
      return total.toExponential(6);
    };
  },
};
