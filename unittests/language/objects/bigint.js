const big = 2n ** 130n + 12345n;
print(big / 1000000007n, big % 1000000007n, -big / 7n);
print(-big >> 65n, -big & (2n ** 70n - 1n), big ^ -1n, -big | 255n);
print(BigInt.asIntN(64, 2n ** 63n), BigInt.asUintN(70, -1n), BigInt.asIntN(3, 12n));
print(Number(2n ** 64n + 2049n) === 2 ** 64 + 4096, Number(2n ** 64n + 2048n) === 2 ** 64, BigInt(1e21));
print(big > 2 ** 130, big < Infinity, 1n == '1', 1n < '1.5', (255n).toString(16), BigInt(' 0b101 '));

// expect: 1361129458155847646762564902389 118541446 -194447066811964836264785489961010408309
// expect: -36893488147419103233 1180591620717411291079 -1361129467683753853853498429727072858170 -1361129467683753853853498429727072858113
// expect: -9223372036854775808 1180591620717411303423 -4
// expect: true true 1000000000000000000000
// expect: true true true false ff 5
