// usage: node bundle.mjs NODE_MODULES OUTPUT.cpp
// Bundles the page into one piece of HTML, and writes that as the definition of page_template(), with a depfile.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import process from 'node:process';

const [modules, output] = process.argv.slice(2).map((argument) => path.resolve(argument));
const folder = import.meta.dirname;
/** @type {typeof import('esbuild')} */
const esbuild = createRequire(`${modules}/`)('esbuild');

const inputs = [path.join(folder, 'src/index.html')];

/** @param {string} entry */
function bundle(entry) {
  const { outputFiles, metafile } = esbuild.buildSync({
    absWorkingDir: folder,
    entryPoints: [entry],
    nodePaths: [modules],
    bundle: true,
    minify: true,
    legalComments: 'none',
    metafile: true,
    write: false,
  });
  inputs.push(...Object.keys(metafile.inputs).map((input) => path.resolve(folder, input)));
  return outputFiles[0].text;
}

/** @type {Record<string, string>} */
const parts = {
  licenses: ['preact', '@dagrejs/dagre']
    .map((name) => `${name}\n\n${readFileSync(path.join(modules, name, 'LICENSE'), 'utf8')}`)
    .join('\n'),
  style: bundle('src/style.css'),
  layout: bundle('src/graph/layout_worker.ts'),
  main: bundle('src/main.tsx'),
};
const html = readFileSync(inputs[0], 'utf8').replace(/\/\* (\w+) \*\//g, (_, name) => parts[name]);

writeFileSync(
  output,
  `#include <string_view>
namespace shoal::explorer {
std::string_view page_template() { return R"explorer(${html})explorer"; }
}
`,
);
const dependencies = inputs.map((input) => input.replaceAll(' ', '\\ '));
writeFileSync(`${output}.d`, `${process.argv[3]}: ${dependencies.join(' ')}\n`);
