// The app's own server, through the official clients.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { clientKinds, connect, folderWith, program, rgbAt, start, startApp, twoPanels } from './support.mjs';

for (const kind of Object.keys(clientKinds)) {
  test(`${kind}: sees the frame that the app draws, picks in it, and quits`, async (t) => {
    const shot = `${folderWith()}/shot.png`;
    const app = await startApp(t, program('ok'), ['view', twoPanels()], { env: { OK_SHOT: shot } });
    const client = await connect(t, app, kind);

    const { tools } = await client.listTools();
    for (const name of ['get_state', 'view_frame', 'screenshot', 'view', 'query', 'inspect', 'pick', 'quit']) {
      const tool = tools.find((candidate) => candidate.name === name);
      assert.equal(tool.inputSchema.type, 'object');
      assert.equal(typeof tool.annotations.readOnlyHint, 'boolean');
    }

    const state = await client.call('get_state');
    assert.deepEqual([state.window, state.objects, state.cameras], [{ width: 320, height: 200 }, 3, ['main']]);
    const [picture] = (await client.call('view_frame')).images;
    const [{ id, pixel }] = (await client.call('query', { name: 'right' })).objects;
    const [red, , blue] = rgbAt(picture, ...pixel);
    assert.ok(blue > 150 && red < 100);
    assert.equal((await client.call('pick', { x: pixel[0], y: pixel[1] })).object.id, id);
    assert.equal((await client.call('inspect', { object: id })).triangles, 2);
    assert.deepEqual(PNG.sync.read(fs.readFileSync((await client.call('screenshot')).path)).data, picture.data);

    const jpeg = await client.callTool({ name: 'view_frame', arguments: { format: 'jpeg', max_size: '100' } });
    assert.deepEqual([jpeg.content[1].mimeType, jpeg.structuredContent], ['image/jpeg', undefined]);
    await assert.rejects(client.call('pick', { x: 1, z: 2 }), /'z' is not known.*pick takes x, y/);
    await assert.rejects(client.call('no_such_tool'), { code: -32602 });

    assert.equal((await client.call('quit')).closing, true);
    assert.equal(await app.exited, 0);
    assert.deepEqual(PNG.sync.read(fs.readFileSync(shot)).data, picture.data);
  });
}

test('a client outlives a restart of the app', async (t) => {
  const first = await startApp(t, program('viewer'), [twoPanels()]);
  const client = await connect(t, first);
  await client.call('quit');
  await first.exited;
  await startApp(t, program('picking'), [], { env: { OK_MCP_PORT: first.url.port } });
  assert.equal((await client.call('get_state')).app, 'picking');
});

test('a busy port is an error that names it', async (t) => {
  const first = await startApp(t, program('viewer'), [twoPanels()]);
  const second = start(t, program('viewer'), [], { env: { OK_HEADLESS: '1', OK_MCP_PORT: first.url.port } });
  assert.equal(await second.exited, 1);
  assert.match(second.log, new RegExp(`port ${first.url.port}: the port is busy`));
});

test("the token is the user's alone, and is never logged", async (t) => {
  const first = await startApp(t, program('viewer'), [twoPanels()]);
  assert.equal(fs.statSync(first.tokenFile).mode & 0o777, 0o600);
  assert.match(first.token, /^[0-9a-f]{64}$/);
  assert.ok(!first.log.includes(first.token));
  assert.equal((await startApp(t, program('viewer'), [twoPanels()])).token, first.token);
  fs.chmodSync(first.tokenFile, 0o644);
  assert.notEqual((await startApp(t, program('viewer'), [twoPanels()])).token, first.token);
  assert.equal(fs.statSync(first.tokenFile).mode & 0o777, 0o600);
});
