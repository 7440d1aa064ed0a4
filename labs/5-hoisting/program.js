function scale(values, settings) {
  for (let i = 0; i < values.length; i++) values[i] = (values[i] * settings.factor) & 255;
}

const values = new Int32Array(1000).fill(1);
const settings = { factor: 1 };
for (; settings.factor < 2000; settings.factor += 2) scale(values, settings);
print(values[0]);
