// This function is called only once, so better code for its next call would be of no use. On-stack replacement moves the
// running loop up instead.
//
// $ build/shoal --predictable --trace-osr examples/osr.js
// [osr] entered baseline code at sumOfRemainders (…)
// [osr] entered quick code at sumOfRemainders (…)
// [osr] entered llvm code at sumOfRemainders (…)
// 29999994

function sumOfRemainders(limit) {
  let sum = 0;
  for (let i = 0; i < limit; i++) sum += i % 7;
  return sum;
}

print(sumOfRemainders(1e7));
