// The sample game, as a project and in a real window with real keys and speakers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { becomes, startDesktop } from './desktop.mjs';
import { connect, eventually, folderWith, isSanitized, program, replay, sourceDir, start, startApp } from './support.mjs';

const onX11 = { skip: process.platform !== 'linux' && 'it takes X11' };

function copyOfGame() {
  const project = folderWith();
  fs.cpSync(path.join(sourceDir, 'apps/game'), project, { recursive: true, filter: (file) => !/[/](build|captures|dist)$/.test(file) });
  return project;
}

const fieldsOf = async (client) => (await client.call('inspect', { object: 'app' })).fields;

test('ok test builds the game and plays it to a win', { skip: isSanitized && 'it takes a second build' }, async (t) => {
  const run = start(t, program('ok'), ['test', copyOfGame()]);
  assert.equal(await run.exited, 0, run.log);
  assert.match(run.log, /3 passed, 0 failed/);
});

test('a best score is there after a kill, and the game runs without its plugin', async (t) => {
  const env = { OK_PAUSED: '1', OK_USER_DIR: folderWith(), OK_PLUGINS_DISABLED: 'Sparks' };
  const app = await startApp(t, program('game'), [], { cwd: copyOfGame(), env });
  const client = await connect(t, app);
  await client.call('level', { number: 1 });
  const { position } = await client.call('inspect', { object: 'goal' });
  await client.call('edit', { operations: [{ op: 'set', object: 'player', field: 'position', value: position }] });
  await client.call('step', { frames: 10 });
  const { best, screen } = await fieldsOf(client);
  assert.equal(screen, 'LevelDone');
  assert.ok((await client.call('listen')).peak[0] > 0.05);
  await eventually(() => fs.existsSync(`${env.OK_USER_DIR}/preferences.json`));
  app.child.kill('SIGKILL');

  const again = await connect(t, await startApp(t, program('game'), [], { cwd: copyOfGame(), env }));
  await again.call('step', { frames: 3 });
  assert.ok((await again.call('ui')).widgets.some(({ label }) => label === `Best score: ${best}`));
});

test('two copies of the game share the best score, and keep each other\'s volumes', async (t) => {
  const options = { cwd: copyOfGame(), env: { OK_PAUSED: '1', OK_USER_DIR: folderWith() } };
  const startGame = async () => connect(t, await startApp(t, program('game'), [], options));
  const [first, second] = [await startGame(), await startGame()];
  const readStored = () => {
    const file = `${options.env.OK_USER_DIR}/preferences.json`;
    return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).values : {};
  };
  const playLevel = async (client, slider, idleFrameCount) => {
    await client.call('step', { frames: 3 });
    for (const event of [{ widget: 'Options' }, { widget: slider, value: 0.25 }, { widget: 'Done' }]) {
      await client.call('input', { events: [event] });
      await client.call('step', { frames: 4 });
    }
    await client.call('level', { number: 1 });
    await client.call('step', { frames: idleFrameCount });
    const { position } = await client.call('inspect', { object: 'goal' });
    await client.call('edit', { operations: [{ op: 'set', object: 'player', field: 'position', value: position }] });
    await client.call('step', { frames: 80 });
    return (await client.call('ui')).widgets.find(({ label }) => label.startsWith('Score')).label;
  };
  assert.match(await playLevel(first, 'Music', 1), /a new best/);
  const { best } = await fieldsOf(first);
  await eventually(async () => (await second.call('step')) && (await fieldsOf(second)).best === best);
  assert.doesNotMatch(await playLevel(second, 'Effects', 120), /a new best/);
  await eventually(() => readStored().volumes.effects === 0.25);
  assert.deepEqual([readStored().best, readStored().volumes], [best, { music: 0.25, effects: 0.25 }]);
});

test('a person plays with keys and the console, hears it, and the recording replays', onX11, async (t) => {
  const desktop = await startDesktop(t);
  const cwd = copyOfGame();
  // OpenAL Soft's own back end that writes what the speakers would get to a file.
  const speakers = `${cwd}/speakers.wav`;
  fs.writeFileSync(`${cwd}/alsoft.conf`, `drivers = wave\nsample-type = int16\n[wave]\nfile = ${speakers}\n`);
  const settings = { ALSOFT_CONF: `${cwd}/alsoft.conf`, OK_RENDER_POST: '0' };
  const { client, moveTo, id } = await desktop.open(program('game'), [], { cwd, width: 480, height: 270, settings });
  const isLoudNow = () => fs.existsSync(speakers) && fs.readFileSync(speakers).subarray(-8000).some((byte) => byte > 8 && byte < 247);
  await eventually(async () => (await client.call('ui')).total > 0 && fs.statSync(speakers).size > 20_000 && isLoudNow());

  const [x, y] = (await client.call('ui')).widgets.find(({ label }) => label === 'Play').rect;
  moveTo((x + 50) * 0.375, (y + 15) * 0.375);
  desktop.run('xdotool', 'click', 1);
  await becomes(async () => (await fieldsOf(client)).screen, 'Playing');
  desktop.run('xdotool', 'keydown', 'w');
  await eventually(async () => (await fieldsOf(client)).tally.gems > 0);
  desktop.run('xdotool', 'keyup', 'w');

  // The console works while the app is paused, and so can resume it.
  const type = (keys) => desktop.run('xdotool', 'key', ...keys.split(' '));
  type('grave l e v e l space 2 Return p a u s e Return');
  await eventually(async () => (await client.call('get_state')).paused);
  const { frame } = await client.call('get_state');
  type('s t e Tab 3 0 Return');
  await becomes(async () => (await client.call('get_state')).frame, frame + 30);
  assert.deepEqual((await client.call('inspect', { object: 'player' })).components.Hopper.cameraYaw, 0); // No 'e' got through.
  type('p a u s e space o f f Return');
  await eventually(async () => (await client.call('get_state')).frame > frame + 35);
  assert.equal((await fieldsOf(client)).level, 2);
  type('grave Escape');
  await becomes(async () => (await fieldsOf(client)).screen, 'Paused');

  desktop.run('xdotool', 'windowminimize', id);
  await eventually(async () => {
    const before = fs.statSync(speakers).size;
    await sleep(300);
    return fs.statSync(speakers).size === before;
  }, 'the speakers to pause');
  await client.call('pause');
  const saved = await client.call('record', { action: 'save', path: 'played', hashes: true });
  const report = await replay(t, program('game'), [], saved.path, {}, cwd);
  assert.deepEqual(report.failures, []);
  assert.equal(report.state_hash, (await client.call('get_state')).state_hash);
});

test('with no audio device the game runs, silently', onX11, async (t) => {
  const desktop = await startDesktop(t);
  const { app, client } = await desktop.open(program('game'), [], { cwd: copyOfGame(), settings: { ALSOFT_DRIVERS: 'none' } });
  assert.match(app.log, /no audio device/);
  assert.ok((await client.call('listen')).playing.some(({ bus }) => bus === 'music'));
});
