// A real window under Xvfb and a window manager, driven with real mouse and key events.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { coreShare, startDesktop } from './desktop.mjs';
import { eventually, folderWith, program, replay, rgbAt, start, twoPanels } from './support.mjs';

test('with no display, the app fails and says what to set', async (t) => {
  const app = start(t, program('viewer'));
  assert.equal(await app.exited, 1);
  assert.match(app.log, /OK_HEADLESS=1/);
});

test('a click picks a part, a drag orbits, and a client sees what the screen shows', async (t) => {
  const { run, open, screenAt } = await startDesktop(t);
  const { app, client, geometry, moveTo, title } = await open(program('viewer'), [twoPanels()]);
  const [x, y] = (await client.call('inspect', { object: 'right' })).pixel.map(Math.round);
  const shown = () => screenAt(geometry()[0] + x, geometry()[1] + y);
  const plain = rgbAt((await client.call('view_frame')).images[0], x, y);
  await eventually(() => `${shown()}` === `${plain}`);

  moveTo(x, y);
  run('xdotool', 'click', 1);
  await eventually(() => title().startsWith('right (2 triangles)'));
  const glowing = rgbAt((await client.call('view_frame')).images[0], x, y);
  assert.ok(glowing[0] > plain[0] + 100);
  moveTo(x + 20, y + 20); // The cursor would be in the way.
  await eventually(() => `${shown()}` === `${glowing}`);

  const before = (await client.call('get_state')).view;
  run('xdotool', 'mousedown', 1, 'mousemove_relative', 60, 0, 'mouseup', 1);
  await eventually(async () => (await client.call('get_state')).view.position[0] < before.position[0] - 0.1);
  assert.match(title(), /^right/);

  run('xdotool', 'key', 'alt+F4'); // The window manager's close.
  assert.equal(await app.exited, 0);
  assert.doesNotMatch(app.log, /error/);
});

test('at twice the density, a click near a corner picks what is drawn there', async (t) => {
  const { run, open } = await startDesktop(t, { screen: '1800x1400', dpi: 192 });
  const { client, geometry, moveTo, title } = await open(program('viewer'), [twoPanels()], { width: 800, height: 600 });
  assert.deepEqual(geometry().slice(2), [1600, 1200]);
  assert.deepEqual((await client.call('get_state')).window, { width: 800, height: 600 });
  // This leaves only a corner of the left panel in view, at the bottom right.
  await client.call('view', { position: [-4.8, 3.8, 5], look_at: [-4.8, 3.8, 0], ortho_height: 6 });
  const frame = await client.call('view_frame', { max_size: 2000 });
  assert.equal(frame.scale, 2);
  assert.ok(rgbAt(frame.images[0], 1580, 1180)[0] > 150 && rgbAt(frame.images[0], 1540, 1180)[0] < 100);
  assert.equal((await client.call('pick', { x: 790, y: 590 })).object.name, 'left');
  moveTo(1580, 1180);
  run('xdotool', 'click', 1);
  await eventually(() => title().startsWith('left'));
});

test('a window too large for the screen is fitted, frame and all, and can be resized', async (t) => {
  const { run, open } = await startDesktop(t, { screen: '800x600' });
  const { app, client, id, geometry } = await open(program('viewer'), [twoPanels()], { width: 500, height: 600 });
  const [left, , top, bottom] = run('xprop', '-id', id, '_NET_FRAME_EXTENTS').match(/\d+/g).map(Number);
  assert.ok(top > 0);
  assert.deepEqual(geometry(), [left, top, 500, 600 - top - bottom]);
  for (const [width, height] of [[300, 1], [333, 222]]) {
    run('xdotool', 'windowsize', id, width, height);
    await eventually(async () => (await client.call('view_frame')).height === height);
  }
  assert.doesNotMatch(app.log, /error/);
});

test('a minimised window is not drawn, and still gives a fresh picture', async (t) => {
  const { run, open } = await startDesktop(t);
  const { app, client, id } = await open(program('viewer'), []);
  run('xdotool', 'windowminimize', '--sync', id);
  await client.call('view', { frame: 'lamp' });
  assert.ok(rgbAt((await client.call('view_frame')).images[0], 200, 160)[0] > 200);

  // Drawing this scene in software keeps at least one core busy.
  await coreShare(app, 0.3);
  assert.ok((await coreShare(app, 1)) < 0.2);
});

test('keys are let go when focus is lost, and the project supplies the title and icon', async (t) => {
  const { run, open } = await startDesktop(t);
  const cwd = folderWith({
    'okengine.json': '{"name": "waves", "icon": ["16.png", "48.png"], "config": {"window.title": "Démo & <Co>"}}',
    '16.png': PNG.sync.write(new PNG({ width: 16, height: 16 })),
    '48.png': PNG.sync.write(new PNG({ width: 48, height: 48 })),
  });
  const { client, id, title } = await open(program('waves'), [], { cwd });
  assert.equal(title(), 'Démo & <Co>');
  const icon = run('xprop', '-id', id, '32c', '_NET_WM_ICON').match(/\b[1-9]\d*/g);
  assert.deepEqual(icon, ['16', '16', '48', '48']);

  const depth = async () => (await client.call('get_state')).view.position[2];
  const framesPass = async () => {
    const { frame } = await client.call('get_state');
    await eventually(async () => (await client.call('get_state')).frame > frame + 20);
  };
  run('xdotool', 'keydown', 's');
  await eventually(async () => (await depth()) > 10.1);
  run('xdotool', 'windowminimize', '--sync', id);
  await framesPass();
  const stopped = await depth();
  await framesPass();
  assert.equal(await depth(), stopped);
});

test('what a person played on the wall clock replays exactly', async (t) => {
  const { run, open } = await startDesktop(t);
  const { client, id, moveTo } = await open(program('probe'), []);
  const watched = async () => (await client.call('inspect', { object: 'app' })).fields;
  run('xdotool', 'keydown', 'd');
  await eventually(async () => (await watched()).heldFrames > 3);
  run('xdotool', 'keyup', 'd', 'type', 'ok');
  run('xdotool', 'windowsize', id, 333, 222);
  await eventually(async () => (await client.call('get_state')).window.width === 333);
  await eventually(async () => (await watched()).typed.endsWith('ok'));
  moveTo(...(await client.call('inspect', { object: 'player' })).pixel);
  run('xdotool', 'click', 1, 'click', 4);
  await eventually(async () => (await watched()).clicks === 1);
  const saved = await client.call('record', { action: 'save', hashes: true });

  const report = await replay(t, program('probe'), [], saved.path);
  assert.deepEqual([report.state_hash, report.failures], [saved.state_hash, []]);
  assert.ok(report.checks > saved.expectations);
});

test("a hold on the person's input shows, is lifted by its chord, and expires", async (t) => {
  const { run, open, screenAt } = await startDesktop(t);
  const { client, geometry } = await open(program('probe'), []);
  const showsNotice = () => screenAt(geometry()[0] + 399, geometry()[1] + 1)[0] > 180;
  await client.call('hold_input', { seconds: 300 });
  await eventually(showsNotice);
  assert.ok(rgbAt((await client.call('view_frame')).images[0], 399, 1)[0] < 100);
  run('xdotool', 'type', 'no');
  run('xdotool', 'key', 'ctrl+alt+u');
  await eventually(() => !showsNotice());
  run('xdotool', 'type', 'yes');
  await eventually(async () => (await client.call('inspect', { object: 'app' })).fields.typed === 'yes');

  await client.call('pause');
  await client.call('hold_input', { seconds: 1.5 });
  await eventually(showsNotice);
  await eventually(() => !showsNotice());
});
