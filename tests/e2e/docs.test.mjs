// The manual: its C++ compiles, and its links lead somewhere.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { buildDir, sourceDir } from './support.mjs';

const pageNames = ['README.md', ...fs.readdirSync(`${sourceDir}/docs`).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
const textOf = (name) => fs.readFileSync(path.resolve(sourceDir, name), 'utf8');

/** What snippets take as given. */
const given = `
  #include <OkEngine/OkEngine.h>
  #include <OkEngine/ui/ImGui.h>
  #undef OK_GAME // There are several, and a program has one main.
  #define OK_GAME(...) void addGame() { OkCore::addPlugins<__VA_ARGS__>(); }
  struct Health { int points = 100; };
  OK_FIELDS(Health, points)
  struct Poison { int strength = 1; };
  OK_FIELDS(Poison, strength)
  extern OkApp &app;
  OkScene *scene;
  OkInput *input;
  OkObject *player, *car, *hat, *enemy;
  OkMesh mesh;
  OkTexture ship;
  OkSpriteSheet sheet;
  float deltaTime, x, y, angle, volume;
  int frame;
  bool isMoving;
  void addEnemies(int), jump(), resume();
`;

/** Paragraphs that declare something stand alone, and the others share a function. */
function unitOf(name, text) {
  return [...text.matchAll(/^```cpp\n([^]*?)^```/gm)].map((block) => {
    const parts = { outside: '', inside: '' };
    let line = text.slice(0, block.index).split('\n').length + 1;
    for (const paragraph of block[1].split('\n\n')) {
      const isDeclaration = /^(#include|struct |void |int main|OK_)/.test(paragraph);
      parts[isDeclaration ? 'outside' : 'inside'] += `#line ${line} "${name}"\n${paragraph}\n`;
      line += paragraph.split('\n').length + 1;
    }
    return `namespace ${name.replace(/\W/g, '_')}${line} {\n${parts.outside}void statements() {\n${parts.inside}}\n}\n`;
  });
}

/** With the flags that hello is built with. */
function compile(input) {
  const { command } = JSON.parse(textOf(`${buildDir}/compile_commands.json`)).find((entry) => entry.file.endsWith('examples/hello.cpp'));
  return spawnSync(`${command.split(' -o ')[0]} -Wno-unused -Wno-shadow -fsyntax-only -x c++ -`, { shell: true, input, encoding: 'utf8' });
}

test('every C++ snippet compiles', () => {
  const snippets = pageNames.flatMap((name) => unitOf(name, textOf(name)));
  assert.ok(snippets.length > 20);
  const compiled = compile(given + snippets.join(''));
  assert.equal(compiled.status, 0, compiled.stderr);
});

test('a query takes the 8 components that limits.md gives, and says so at 9', () => {
  const queryOf = (count) => {
    const names = Array.from({ length: count }, (_, number) => `Part${number}`);
    const structs = names.map((name) => `struct ${name} { int a = 0; };\nOK_FIELDS(${name}, a)\n`).join('');
    return compile(`#include <OkEngine/OkEngine.h>\n${structs}auto count = OkScene().count<${names}>();`);
  };
  assert.equal(queryOf(8).status, 0);
  assert.match(queryOf(9).stderr, /A query takes from 1 to 8/);
});

test('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (file) =>
    [...textOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.toLowerCase().replace(/[^\w\- ]/g, '').replaceAll(' ', '-'));
  for (const name of pageNames) {
    for (const [link, target, anchor] of textOf(name).replace(/^```[^]*?^```/gm, '').matchAll(/\]\((?!https:)([^#)]*)#?([^)]*)\)/g)) {
      const file = path.resolve(sourceDir, name, target && `../${target}`);
      assert.ok(fs.existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)), `${name}: ${link}`);
    }
  }
});
