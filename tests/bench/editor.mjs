// The editor in a real window: from saving a source file to running it, and its work on a large scene.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

import { startDesktop } from '../e2e/desktop.mjs';
import { editorCalls, makeProject } from '../e2e/editing.mjs';
import { folderWith, program, start } from '../e2e/support.mjs';

const cleanUps = [];
const t = { after: (cleanUp) => cleanUps.push(cleanUp) };
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1].toPrecision(3) / 1;
const desktop = await startDesktop(t, { screen: '1600x1000' });

async function open(folder, settings) {
  const window = await desktop.open(program('ok'), ['edit', folder], { width: 1440, height: 840, settings });
  const calls = { ...window, ...editorCalls(window.client) };
  await calls.editor('reload');
  return calls;
}

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

console.log('| From saving a file of an `ok new` project | To new code running, ms | Compiling and linking, ms | The rest, ms |\n| --- | --- | --- | --- |');
const folder = `${folderWith()}/made`;
await start(t, program('ok'), ['new', folder]).exited;
const made = await open(folder);
const template = fs.readFileSync(`${folder}/main.cpp`, 'utf8');
for (const state of ['stop', 'play']) {
  await made.editor(state);
  const [totals, tools, rests] = [[], [], []];
  for (let round = 0; round < 7; ++round) {
    await sleep(300 + round * 7);
    made.app.log = '';
    const loaded = new Promise((resolve) => made.app.child.stderr.on('data', () => made.app.log.includes('Reloaded') && resolve()));
    totals.push(await timed(() => (fs.writeFileSync(`${folder}/main.cpp`, template.replace('4.0f', `${round + 5}.0f`)), loaded)));
    made.app.child.stderr.removeListener('data', made.app.child.stderr.listeners('data').at(-1));
    const steps = fs.readFileSync(`${folder}/build/editor/.ninja_log`, 'utf8').trim().split('\n').slice(-2);
    tools.push(steps.map((line) => line.split('\t')).reduce((sum, [from, to]) => sum + (to - from), 0));
    rests.push(totals.at(-1) - tools.at(-1));
  }
  console.log(`| While ${state === 'stop' ? 'editing' : 'playing'} | ${median(totals)} | ${median(tools)} | ${median(rests)} |`);
}
await made.client.call('quit');
await made.app.exited;

const columns = [];
for (const count of [100, Number(process.argv[2])]) {
  const side = Math.ceil(Math.sqrt(count));
  const objects = Array.from({ length: count }, (_, i) => ({ name: `object ${i}`, mesh: 'box', position: [(i % side) * 2, 0, Math.floor(i / side) * 2], components: { Counter: { count: i } } }));
  const project = makeProject({ 'assets/scene.json': JSON.stringify({ format: 1, objects }) });
  const { client, editor, edit, moveTo, app } = await open(project.folder, { GALLIUM_NOOP: '1', OK_RENDER_VSYNC: '0', OK_PLUGINS_DISABLED: 'Tools' });
  const busyMs = () => parseInt(fs.readFileSync(`/proc/${app.child.pid}/schedstat`, 'utf8')) / 1e6;
  const busyForEach = async (times, act) => {
    const before = busyMs();
    for (let i = 0; i < times; ++i, await sleep(60)) act(i);
    return (busyMs() - before) / times;
  };
  const column = {};
  moveTo(100, 400);
  column['A notch of the wheel in the hierarchy: CPU'] = await busyForEach(20, () => desktop.run('xdotool', 'click', 5));
  desktop.run('xdotool', 'key', 'ctrl+f', 'sleep', 0.2);
  column['A letter of a search: CPU'] = await busyForEach(8, (i) => desktop.run('xdotool', 'type', 'object 9'[i]));
  column['An `edit`'] = await timed(() => edit({ op: 'set', object: 'object 9', field: 'position.y', value: 1 }));
  for (const action of ['status', 'save', 'play', 'stop', 'reload']) column[`\`${action}\``] = await timed(() => editor(action));
  columns.push(column);
  await client.call('quit');
  await app.exited;
}
console.log(`\n| In the editor | 100 objects, ms | ${Number(process.argv[2]).toLocaleString('en')} objects, ms |\n| --- | --- | --- |`);
for (const name of Object.keys(columns[0])) console.log(`| ${name} | ${columns.map((column) => median([column[name]])).join(' | ')} |`);
for (const cleanUp of cleanUps.reverse()) await cleanUp();
