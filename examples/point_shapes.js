// Each property that a constructor adds moves the object to a further shape. The second point makes no new ones.
//
// $ build/shoal --allow-natives-syntax --trace-shapes examples/point_shapes.js
// [shape] …: new root for Point
// [shape] …: add x
// [shape] …: add y
// same shape: true

function Point(x, y) {
  this.x = x;
  this.y = y;
}

const first = new Point(1, 2);
const second = new Point(3, 4);
print('same shape:', %HaveSameMap(first, second));
