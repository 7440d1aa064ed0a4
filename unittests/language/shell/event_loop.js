const order = [];
setTimeout(() => console.log(order.join(' ')), 60);
const cancelled = setTimeout(() => order.push('never'), 1);
clearTimeout(cancelled);
setTimeout((a, b) => {
  order.push(a + b);
  Promise.resolve().then(() => order.push('job'));
  let ticks = 0;
  const interval = setInterval(() => { if (++ticks === 3) { clearInterval(interval); console.log('ticks', ticks); } }, 70);
}, 0, 'time', 'out');
queueMicrotask(() => order.push('microtask'));
process.nextTick(() => order.push('tick'));
order.push('script');

// expect: script tick microtask timeout job
// expect: ticks 3
