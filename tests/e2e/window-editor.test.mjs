// The editor in a real window, with a real mouse and keys.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { becomes, coreShare, startDesktop } from './desktop.mjs';
import { compilerSettings, editorCalls, makeProject } from './editing.mjs';
import { eventually, folderWith, program } from './support.mjs';

async function openOnDesktop(desktop, project, settings) {
  const window = await desktop.open(program('ok'), ['edit', project.folder], { width: 1000, height: 680, settings: { ...compilerSettings, ...settings } });
  const calls = editorCalls(window.client);
  await eventually(async () => !(await calls.editor('status')).building);
  /** A picture takes a few frames, which take in all that has been sent. */
  const settle = async () => {
    await sleep(60);
    await calls.editor('picture');
  };
  const act = async (...words) => {
    desktop.run('xdotool', ...words);
    await settle();
  };
  const moveTo = async (point) => {
    window.moveTo(...point);
    await settle();
  };
  const drag = async (from, to, button = 1) => {
    await moveTo(from);
    await act('mousedown', button);
    await moveTo([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]);
    await moveTo(to);
    await act('mouseup', button);
  };
  /** The window's point for a place beside an object, by so many points. */
  const near = async (name, right = 0, down = 0) => {
    const [{ viewport }, { objects }] = [await calls.editor('status'), await window.client.call('query', { name })];
    return [viewport[0] + objects[0].pixel[0] + right, viewport[1] + objects[0].pixel[1] + down];
  };
  const click = async (point) => {
    await moveTo(point);
    await act('click', 1);
  };
  const status = async (key) => (await calls.editor('status'))[key];
  const rounded = (field) => async () => (await calls.inspect('cube'))[field].map((number) => Math.round(number * 1000) / 1000 + 0);
  return { ...window, ...calls, act, drag, near, click, status, rounded, press: (keys) => act('key', keys) };
}

const row = (index) => [120, 81 + 22 * index];
const project = makeProject();

test('select, drag, undo, play, stop, save and reopen', async (t) => {
  const desktop = await startDesktop(t);
  const settings = { OK_USER_DIR: folderWith() };
  const { app, client, watched, act, drag, near, click, press, status, rounded, shownAt, title } = await openOnDesktop(desktop, project, settings);
  await client.call('view', { position: [0, 0, 8], look_at: [0, 0, 0] });
  const onCube = await near('cube', -14, 14);
  await eventually(() => shownAt(...onCube)[0] > shownAt(...onCube)[1] + 60);
  await click(onCube);
  await becomes(async () => (await status('selection')).map(({ name }) => name), ['cube']);

  const position = rounded('position');
  await drag(await near('cube', 60), await near('cube', 160, 25));
  const [x, y, z] = await position();
  assert.ok(x > 1.5 && x < 3 && y === 0 && z === 0, `${[x, y, z]}`);
  assert.match(title(), /^\*assets\/scene.json - Edited/);
  await press('ctrl+z');
  await becomes(position, [0, 0, 0]);
  assert.equal(await status('unsaved'), false);
  await act('keydown', 'ctrl');
  await drag(await near('cube', 0, -60), await near('cube', 0, -112));
  await act('keyup', 'ctrl');
  await becomes(position, [0, 1, 0]);

  await press('e');
  await drag(await near('cube', 64, -64), await near('cube', -64, -64));
  const [, , roll] = await rounded('rotation')();
  assert.ok(Math.abs(roll - Math.PI / 2) < 0.05, `${roll}`);
  await press('ctrl+z');
  await press('r');
  await drag(await near('cube', 85), await near('cube', 161));
  const [wide, ...others] = await rounded('scale')();
  assert.ok(Math.abs(wide - 2) < 0.05 && `${others}` === '1,1', `${wide}`);

  const edited = await status('state_hash');
  await press('F5');
  await becomes(() => status('state'), 'playing');
  await act('keydown', 'space');
  await eventually(async () => (await position())[1] > 1.2);
  await act('keyup', 'space');
  await press('F6');
  await becomes(() => status('state'), 'paused');
  assert.ok((await watched()).updates > 0);
  await press('F5');
  await becomes(() => status('state'), 'editing');
  assert.equal(await status('state_hash'), edited);

  await drag([242, 400], [302, 400]);
  await becomes(async () => (await status('viewport'))[0], 304);
  await drag(await near('ball', 0, 120), await near('ball', 50, 120));
  const { view } = await client.call('get_state');
  assert.ok(view.position[0] < -1);
  await press('ctrl+q');
  await press('Escape');
  assert.equal(await status('unsaved'), true);
  await press('ctrl+q');
  desktop.run('xdotool', 'key', 'Return'); // Save.
  assert.equal(await app.exited, 0, app.log);

  const again = await openOnDesktop(desktop, project, settings);
  assert.deepEqual([await again.rounded('position')(), await again.rounded('scale')()], [[0, 1, 0], [wide, 1, 1]]);
  assert.equal(await again.status('recoverable'), undefined);
  assert.equal((await again.status('viewport'))[0], 304);
  await becomes(async () => (await again.client.call('get_state')).view.position.map(Math.round), view.position.map(Math.round));
});

test('the hierarchy, the inspector and a plugin panel edit through one history', async (t) => {
  const desktop = await startDesktop(t);
  const { client, create, inspect, logs, act, drag, click, press, status, rounded } = await openOnDesktop(desktop, project);
  const names = async () => (await client.call('query')).objects.map(({ name }) => name).filter((name) => name !== 'main');
  const place = (await inspect('ball')).world_position;
  await drag(row(2), row(1));
  await becomes(async () => (await inspect('ball')).parent?.name, 'cube');
  assert.deepEqual((await inspect('ball')).world_position.map(Math.round), place);

  await click(row(1));
  await click([830, 82]);
  await act('type', '12.5');
  await press('Return');
  await becomes(async () => (await rounded('position')())[0], 12.5);
  await client.call('undo');
  assert.equal((await rounded('position')())[0], 0);
  await press('ctrl+d');
  await becomes(names, ['cube', 'ball', 'cube 2', 'ball']);
  await press('Delete');
  await press('ctrl+f');
  await act('type', 'BAL');
  await click(row(0));
  await becomes(async () => (await status('selection')).map(({ name }) => name), ['ball']);

  await click([470, 508]);
  await click([300, 560]);
  await becomes(names, ['cube', 'ball', 'from panel']);
  await create('throw in editorPanel');
  await eventually(async () => /panel of Tools threw: editorPanel went wrong/.test(await logs()));
  await press('ctrl+z');
  await press('ctrl+z');
  await becomes(names, ['cube', 'ball']);
});

test('after a kill it offers the scene back, and with no hooks it sleeps', async (t) => {
  const desktop = await startDesktop(t);
  const settings = { OK_USER_DIR: folderWith() };
  const first = await openOnDesktop(desktop, project, settings);
  await first.create('precious');
  first.app.child.kill('SIGKILL');
  await first.app.exited;
  const { app, inspect, press, status } = await openOnDesktop(desktop, project, { ...settings, OK_PLUGINS_DISABLED: 'Tools' });
  await press('Return');
  await becomes(() => status('unsaved'), true);
  assert.equal((await inspect('precious')).name, 'precious');
  await eventually(async () => (await coreShare(app, 1)) < 0.05);
});

test('shortcuts follow the keyboard layout, also after it has changed', async (t) => {
  const desktop = await startDesktop(t);
  const { client, press, rounded } = await openOnDesktop(desktop, project, { OK_USER_DIR: folderWith() });
  const position = rounded('position');
  const original = await position();
  const [controlKeycode, usWKeycode, usYKeycode, usZKeycode] = [37, 25, 29, 52];
  await press('Shift_L'); // The X server resets the layout at the first key from xdotool.
  for (const [layout, undoKeycode] of [['fr', usWKeycode], ['de', usYKeycode], ['ru', usZKeycode]]) {
    desktop.run('setxkbmap', layout);
    await client.call('edit', { operations: [{ op: 'set', object: 'cube', field: 'position', value: [7, 8, 9] }] });
    await press(`${controlKeycode}+${undoKeycode}`);
    await becomes(position, original);
  }
});
