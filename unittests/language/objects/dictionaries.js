const table = {};
for (let i = 0; i < 600; i++) table['k' + i] = i;
for (let i = 0; i < 600; i++) if (i % 100) delete table['k' + i];
table.k1 = 'again';
table[2] = table[1] = 'index';
print(Object.keys(table)); // expect: 1,2,k0,k100,k200,k300,k400,k500,k1

// A cached load follows every change to a dictionary.
const read = () => table.k300;
const seen = [];
const look = () => { for (let i = 0; i < 3; i++) read(); seen.push(read()); };
look();
table.k300 = 1.5; look();
Object.defineProperty(table, 'k300', { get: () => 'getter', configurable: true }); look();
delete table.k300; look();
Object.setPrototypeOf(table, { k300: 'inherited' }); look();
table.k300 = 'own'; look();
print(seen); // expect: 300,1.5,getter,,inherited,own

// Objects that share a shape keep their own getters.
const make = (n) => ({ get value() { return n; } });
print([1, 2, 3, 4].map(make).map((object) => object.value)); // expect: 1,2,3,4

// A key is the same however its text was built.
const wide = ('\u4e00' + 'a long key that is stored as two bytes').slice(1);
table[wide] = 1;
print(table['a long key that is ' + 'stored as two bytes']); // expect: 1

// A for-in loop over a dictionary sees what is deleted, redefined and assigned on the way.
const walked = Object.fromEntries(Array.from({ length: 2000 }, (_, i) => [`k${i}`, i]));
const visits = [];
for (const key in walked) {
  if (key === 'k1') Object.defineProperty(walked, 'k3', { get: () => 'getter' });
  if (key === 'k2') walked.k4 = 'assigned';
  if (key === 'k4') for (let i = 5; i < 1998; i++) delete walked[`k${i}`];
  visits.push(walked[key]);
}
print(visits); // expect: 0,1,2,getter,assigned,1998,1999
