async function sumOf(count) {
  let sum = 0;
  for (let i = 0; i < count; i++) {
    try { sum += await (i % 10 == 0 ? Promise.reject(1000) : i); } catch (penalty) { sum -= penalty; }
  }
  return sum;
}

async function* numbers(log) {
  try { for (let i = 0; ; i++) yield Promise.resolve(i); } finally { await null; log.push("closed"); }
}
async function* twice(log) { yield* [Promise.resolve("first")]; yield* numbers(log); }

async function main() {
  print(await sumOf(300));

  const log = [];
  for await (const value of twice(log)) {
    if (value < 2 || value == "first") log.push(value);
    if (value == 200) break;
  }
  print(log.join());

  // Requests queue up and are answered in order.
  const generator = numbers([]);
  const answers = await Promise.all([generator.next(), generator.next(), generator.return("end"), generator.next()]);
  print(answers.map(({ value, done }) => `${value}:${done}`).join());

  // A failure among the parameters rejects the promise.
  await (async ({ a }) => {})().catch((error) => print(error.name));
}
main();
print("synchronous");
// expect: synchronous
// expect: 10500
// expect: first,0,1,closed
// expect: 0:false,1:false,end:true,undefined:true
// expect: TypeError
