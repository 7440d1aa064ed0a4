// What the explorer's tests share. The path of the shell is the first argument.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const process = require('node:process');

const shell = path.resolve(process.argv[2]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'shoal-explorer-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

const inFolder = (name) => path.join(folder, name);
const read = (name) => fs.readFileSync(inFolder(name), 'utf8');

function write(name, text) {
  fs.writeFileSync(inFolder(name), text);
  return name;
}

function shoal(args, status = 0) {
  const result = spawnSync(shell, args, { cwd: folder, encoding: 'utf8' });
  assert.equal(result.status, status, result.stderr);
  return result;
}

function findProgram(name) {
  return process.env.PATH.split(':')
    .map((place) => path.join(place, name))
    .find((file) => fs.existsSync(file));
}

module.exports = { shell, folder, inFolder, read, write, shoal, findProgram };
