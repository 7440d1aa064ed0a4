const path = require('node:path');
console.log(path.join('a', '', '../..', 'b/'), path.join(), path.normalize('/../a//./b/..'), path.resolve('/a', 'b', '/c', 'd/'));
console.log(['/a/b/', 'a', '/', '/a', ''].map(path.dirname), path.basename('/a/b.txt/', '.txt'), ['.rc', 'a.b.c', 'a.', '..'].map(path.extname));
console.log(path.relative('/a/b/c', '/a/d'), path.relative('/a', '/a/'), path.relative('/a/b', '/a/bc'), path.isAbsolute('a'));
console.log(path.parse('/home/x.tar.gz'), path.format({ dir: 'a', name: 'b', ext: 'c' }));

// expect: ../b/ . /a /c/d
// expect: [ '/a', '.', '/', '/', '.' ] b [ '', '.c', '.', '' ]
// expect: ../../d  ../bc false
// expect: {
// expect:   root: '/',
// expect:   dir: '/home',
// expect:   base: 'x.tar.gz',
// expect:   ext: '.gz',
// expect:   name: 'x.tar'
// expect: } a/b.c
console.log(JSON.stringify(require("os").EOL), require("node:os").platform()); // expect: "\n" linux
