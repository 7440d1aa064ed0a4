// The order of reactions, and the combinators.
const order = [];
Promise.resolve().then(() => order.push(1)).then(() => order.push(3)).then(() => order.push(4)).then(() => order.push(6));
new Promise((resolve) => resolve(Promise.resolve())).then(() => order.push(5));
Promise.reject().finally(() => order.push(2)).catch(() => {});
(async () => {
  const failure = () => Promise.reject('no');
  print(await Promise.all([1, Promise.resolve(2), { then: (resolve) => resolve(3) }]), await Promise.race([new Promise(() => {}), 4]));
  // expect: 1,2,3 4
  print(JSON.stringify(await Promise.allSettled([1, failure()])));
  // expect: [{"status":"fulfilled","value":1},{"status":"rejected","reason":"no"}]
  print(await Promise.any([failure(), 5]), await Promise.any([failure()]).catch((error) => error.errors));
  // expect: 5 no
  print(await Promise.try((n) => n + 1, 1), Object.keys(Promise.withResolvers())); // expect: 2 promise,resolve,reject
  print(order); // expect: 1,2,3,4,5,6
})();
