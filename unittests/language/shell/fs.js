const fs = require('fs');
const folder = fs.mkdtempSync((process.env.TMPDIR ?? '/tmp') + '/shoal test é ');
const file = `${folder}/a/b/note.txt`;
const code = (action) => { try { action(); } catch (error) { return error.code; } };
fs.mkdirSync(`${folder}/a/b`, { recursive: true });
fs.writeFileSync(file, 'añ');
fs.appendFileSync(file, Uint8Array.of(33));
console.log(fs.readFileSync(file, 'utf8'), [...fs.readFileSync(file)], `${fs.readFileSync(file)}`, fs.statSync(file).size);
console.log(code(() => fs.writeFileSync(file, 5)), code(() => fs.writeFileSync(file, '', { flag: 'wx' })), fs.statSync(file).size);
console.log(code(() => fs.readFileSync(folder)), code(() => fs.readFileSync(`${file}x`)), code(() => fs.mkdirSync(folder)));
fs.copyFileSync(file, `${folder}/copy`);
fs.renameSync(`${folder}/copy`, `${folder}/moved`);
console.log(fs.readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, entry.isDirectory()]));
const descriptor = fs.openSync(file, 'r+'), buffer = new Uint8Array(2);
console.log(fs.writeSync(descriptor, 'A', 0), fs.readSync(descriptor, buffer, 0, 2, 0), buffer);
fs.closeSync(descriptor);
fs.rmSync(folder, { recursive: true });
console.log(fs.existsSync(folder));

// expect: añ! [ 97, 195, 177, 33 ] añ! 4
// expect: ERR_INVALID_ARG_TYPE EEXIST 4
// expect: EISDIR ENOENT EEXIST
// expect: [ [ 'a', true ], [ 'moved', false ] ]
// expect: 1 2 Uint8Array(2) [ 65, 195 ]
// expect: false
