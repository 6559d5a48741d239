// How fast the sample game steps, over MCP, as it is played to a win; or with `drawn`, how long its frames take when
// they are drawn. Prints JSON.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { connect, folderWith, program, sourceDir, startApp } from '../e2e/support.mjs';

const cleanUps = [];
const t = { after: (cleanUp) => cleanUps.push(cleanUp) };
const cwd = path.join(sourceDir, 'apps/game');
const isDrawn = process.argv[2] === 'drawn';
const env = { OK_PAUSED: '1', OK_FIXED_CLOCK: '1', OK_USER_DIR: folderWith(), OK_WINDOW_WIDTH: '1280', OK_WINDOW_HEIGHT: '720' };
const client = await connect(t, await startApp(t, program('game'), [], { cwd, env }));

const calls = JSON.parse(fs.readFileSync(`${cwd}/scenarios/win.json`)).steps.flatMap(Object.entries).filter(([name]) => name !== 'expect');

async function stepped() {
  const started = performance.now();
  for (const [name, args] of calls) await client.call(name, args);
  const elapsed = performance.now() - started;
  const { fields } = await client.call('inspect', { object: 'app' });
  if (fields.best === 0) throw new Error('The game was not won.');
  return { median: elapsed / (await client.call('get_state')).frame };
}

/** The first level's input is queued, and the game is let run on its fixed clock. */
async function drawn() {
  const frames = 600;
  for (const [name, args] of calls.slice(0, 4)) await client.call(name, args);
  await client.call('pause', { paused: false });
  while ((await client.call('get_state')).frame < frames + 30) await sleep(250);
  const { frame_ms: times } = await client.call('get_performance', { samples: frames });
  return { median: times.median, p99: times.p99 };
}

console.log(JSON.stringify(await (isDrawn ? drawn : stepped)()));
for (const cleanUp of cleanUps.reverse()) await cleanUp();
