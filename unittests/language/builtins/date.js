// Date. Nothing here depends on the time zone.
const date = new Date(Date.UTC(2024, 1, 29, 23, 59, 58, 7));
print(date.toISOString(), date.toUTCString(), date.getUTCDay());
// expect: 2024-02-29T23:59:58.007Z Thu, 29 Feb 2024 23:59:58 GMT 4
date.setUTCMonth(12, 32);
print(date.toJSON(), new Date(-1e14).toISOString(), new Date(8.64e15 + 1).getTime(), String(new Date(NaN)));
// expect: 2025-02-01T23:59:58.007Z -001199-02-15T14:13:20.000Z NaN Invalid Date
const local = new Date(1999, 11, 31, 12);
print(local.getFullYear(), local.getDate(), local.getHours(), local.toDateString(), Date.parse(local.toString()) === local.getTime());
// expect: 1999 31 12 Fri Dec 31 1999 true
print(['2021-03-07', '2021-03-07T05:00+05:00', 'March 6, 2021 7:00 PM EST', '3/7/2021 UTC', '2021-13-01', 'soon'].map(Date.parse));
// expect: 1615075200000,1615075200000,1615075200000,1615075200000,NaN,NaN
