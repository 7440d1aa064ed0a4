// Long multiplication with digits of 28 bits, each split in two so that all products fit in an int32.
function multiplyAndAdd(digit, number, sum, offset) {
  const low = digit & 0x3fff, high = digit >> 14;
  let carry = 0;
  for (let i = 0; i < number.length; i++) {
    const l = number[i] & 0x3fff, h = number[i] >> 14;
    const middle = high * l + h * low;
    const total = low * l + ((middle & 0x3fff) << 14) + sum[offset + i] + carry;
    carry = (total >> 28) + (middle >> 14) + high * h;
    sum[offset + i] = total & 0xfffffff;
  }
  sum[offset + number.length] = carry;
}

function square(number) {
  const result = new Array(2 * number.length).fill(0);
  for (let i = 0; i < number.length; i++) multiplyAndAdd(number[i], number, result, i);
  return result;
}

let number = [123456789];
for (let i = 0; i < 13; i++) number = square(number);
console.log(number.length, number.reduce((hash, digit) => (hash * 31 + digit) % 1000003));
