// flags: --max-old-space-size=16
// modes: default
print('started'); // expect: started
for (let list = null; ;) list = { list };
// expect error: out of memory
// expect error: --max-old-space-size
