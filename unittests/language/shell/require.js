console.log(require('./fixtures/first'), require('./fixtures/data').answer, require.main === module);
console.log(require('./fixtures/first') === require(require.resolve('./fixtures/../fixtures/first.js')));
console.log({ ...require('./fixtures/packages.js') });
try { require('./fixtures/missing'); } catch (error) { console.log(error.code); }

// expect: {
// expect:   early: true,
// expect:   second: [ 'early' ],
// expect:   packages: [ 'plain', 'required', 'wheel' ],
// expect:   isMain: false
// expect: } 42 true
// expect: true
// expect: { dual: 'imported', name: 'plain' }
// expect: MODULE_NOT_FOUND
