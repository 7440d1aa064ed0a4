// flags: --allow-natives-syntax
function Point(x, y) { this.x = x; this.y = y; }
const points = [];
for (let i = 0; i < 100; i++) points.push(new Point(i, 0 - i));
print(%HaveSameMap(points[0], points[99])); // expect: true
print(%HaveSameMap({ a: 1, b: 2 }, { b: 1, a: 2 })); // expect: false

// A double in a field of integers retires the shape. Old objects follow when a cache misses on them.
const late = new Point(0.5, 1);
print(%HaveSameMap(late, points[7])); // expect: false
print(points[7].x, %HaveSameMap(late, points[7])); // expect: 7 true
points[8].y = 2.5;
print(points.reduce((sum, p) => sum + p.x + p.y, 0)); // expect: 10.5

// Deleting the last property goes back to the shape before it; deleting another makes a dictionary.
const undone = new Point(1, 2);
undone.z = 3;
delete undone.z;
print(%HaveSameMap(undone, new Point(3, 4))); // expect: true
delete undone.x;
undone.x = 5;
print(JSON.stringify(undone)); // expect: {"y":2,"x":5}

// Frozen objects share shapes too.
print(%HaveSameMap(Object.freeze({ a: 1 }), Object.freeze({ a: 2 }))); // expect: true

// An array's shape depends on its kind, not on how it got there.
const direct = [1], indirect = [1];
direct.push('a');
indirect.push(0.5, 'a');
print(%HaveSameMap(direct, indirect), indirect); // expect: true 1,0.5,a

// A constructor's first objects have spare slots, and later ones overflow instead.
function Wide(count) { for (let i = 0; i < count; i++) this['p' + i] = i; }
for (let i = 0; i < 50; i++) new Wide(3);
print(Object.values(new Wide(200)).reduce((a, b) => a + b)); // expect: 19900
