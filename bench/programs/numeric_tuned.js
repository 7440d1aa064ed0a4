// Numeric programs in everyday style, which the engine has been tuned on. Same shape as kernels.js.
'use strict';

function randomNumbers(seed) {
  return () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
}

module.exports = {
  coinChange() {
    const coins = [1, 2, 5, 10, 20, 50, 100, 200, 500];
    function ways(amount) {
      const table = new Array(amount + 1).fill(0);
      table[0] = 1;
      for (const coin of coins) {
        for (let total = coin; total <= amount; total++) {
          table[total] = (table[total] + table[total - coin]) % 1000000007;
        }
      }
      return table[amount];
    }
    return () => ways(100000) + ways(120000) + ways(150000);
  },

  heat() {
    function simulate(cells, steps) {
      let now = [];
      for (let i = 0; i < cells; i++) now.push(i > cells / 3 && i < cells / 2 ? 100 : 0.5);
      for (let step = 0; step < steps; step++) {
        const next = now.slice();
        for (let i = 1; i < cells - 1; i++) next[i] = now[i] + 0.2 * (now[i - 1] - 2 * now[i] + now[i + 1]);
        now = next;
      }
      return now[cells / 2];
    }
    return () => simulate(1000, 5000);
  },

  regression() {
    const random = randomNumbers(1);
    const rows = Array.from({ length: 500 }, () => Array.from({ length: 40 }, random));
    const targets = rows.map((row) => row[0] * 3 - row[7] + 0.5);
    function train(epochs, rate) {
      const weights = new Array(rows[0].length).fill(0);
      for (let epoch = 0; epoch < epochs; epoch++) {
        for (let i = 0; i < rows.length; i++) {
          let guess = 0;
          for (let j = 0; j < weights.length; j++) guess += weights[j] * rows[i][j];
          const error = guess - targets[i];
          for (let j = 0; j < weights.length; j++) weights[j] -= rate * error * rows[i][j];
        }
      }
      return weights[0];
    }
    return () => train(200, 0.01);
  },

  simpson() {
    function integrate(f, from, to, parts) {
      const width = (to - from) / parts;
      let sum = f(from) + f(to);
      for (let i = 1; i < parts; i++) sum += f(from + i * width) * (i % 2 === 0 ? 2 : 4);
      return (sum * width) / 3;
    }
    return () => integrate((x) => 4 / (1 + x * x), 0, 1, 2000000) + integrate((x) => Math.sqrt(1 - x * x), 0, 1, 2000000);
  },

  totients() {
    function gcd(a, b) {
      while (b !== 0) [a, b] = [b, a % b];
      return a;
    }
    function totient(n) {
      let count = 0;
      for (let k = 1; k <= n; k++) if (gcd(n, k) === 1) count++;
      return count;
    }
    return () => {
      let sum = 0;
      for (let n = 1; n <= 900; n++) sum += totient(n);
      return sum;
    };
  },

  longProduct() {
    function factorial(n) {
      const digits = [1];
      for (let factor = 2; factor <= n; factor++) {
        let carry = 0;
        for (let i = 0; i < digits.length; i++) {
          const product = digits[i] * factor + carry;
          digits[i] = product % 10;
          carry = Math.floor(product / 10);
        }
        while (carry > 0) {
          digits.push(carry % 10);
          carry = Math.floor(carry / 10);
        }
      }
      return digits;
    }
    return () => factorial(1200).reduce((sum, digit) => sum + digit, 0);
  },

  movingAverage() {
    const random = randomNumbers(2);
    const prices = Array.from({ length: 5000 }, () => 100 + random() * 10);
    function bands(window) {
      const widths = [];
      for (let end = window; end <= prices.length; end++) {
        const recent = prices.slice(end - window, end);
        const mean = recent.reduce((sum, price) => sum + price, 0) / window;
        const variance = recent.reduce((sum, price) => sum + (price - mean) ** 2, 0) / window;
        widths.push(2 * Math.sqrt(variance));
      }
      return Math.max(...widths);
    }
    return () => [20, 50, 100, 200].map(bands).join();
  },

  brightness() {
    const image = new Uint8ClampedArray(640 * 480);
    for (let i = 0; i < image.length; i++) image[i] = 60 + ((i * 7) % 120);
    function stretch(pixels) {
      let darkest = 255;
      let lightest = 0;
      for (let i = 0; i < pixels.length; i++) {
        darkest = Math.min(darkest, pixels[i]);
        lightest = Math.max(lightest, pixels[i]);
      }
      const result = new Uint8ClampedArray(pixels.length);
      for (let i = 0; i < pixels.length; i++) result[i] = Math.round(((pixels[i] - darkest) * 255) / (lightest - darkest));
      const histogram = new Array(256).fill(0);
      for (const pixel of result) histogram[pixel]++;
      return histogram[255];
    }
    return () => stretch(image) + stretch(image) + stretch(image) + stretch(image) + stretch(image);
  },

  orbits() {
    function accelerate(bodies, dt) {
      for (const a of bodies) {
        for (const b of bodies) {
          if (a === b) continue;
          const dx = b.x - a.x;
          const dy = b.y - a.y;
          const distance = Math.sqrt(dx * dx + dy * dy) + 0.01;
          a.vx += (dt * b.mass * dx) / distance ** 3;
          a.vy += (dt * b.mass * dy) / distance ** 3;
        }
      }
    }
    return () => {
      const random = randomNumbers(3);
      const bodies = Array.from({ length: 60 }, () => ({ x: random(), y: random(), vx: 0, vy: 0, mass: random() }));
      for (let step = 0; step < 60; step++) {
        accelerate(bodies, 1e-5);
        for (const body of bodies) {
          body.x += body.vx * 1e-5;
          body.y += body.vy * 1e-5;
        }
      }
      return bodies[0].x.toFixed(9);
    };
  },

  optionPrice() {
    function americanPut(price, strike, steps) {
      const up = Math.exp(0.2 * Math.sqrt(1 / steps));
      const growth = Math.exp(0.05 / steps);
      const chance = (growth - 1 / up) / (up - 1 / up);
      const prices = [];
      const values = [];
      for (let i = 0; i <= steps; i++) {
        prices[i] = price * up ** (2 * i - steps);
        values[i] = Math.max(strike - prices[i], 0);
      }
      for (let step = steps - 1; step >= 0; step--) {
        for (let i = 0; i <= step; i++) {
          prices[i] *= up;
          const held = (chance * values[i + 1] + (1 - chance) * values[i]) / growth;
          values[i] = Math.max(held, strike - prices[i]);
        }
      }
      return values[0];
    }
    return () => [90, 100, 110].map((strike) => americanPut(100, strike, 1500).toFixed(6)).join();
  },
};
