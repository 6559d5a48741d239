// A long run, with MCP clients coming and going too. It uses the real rasteriser, since GALLIUM_NOOP itself leaks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { clientKinds, connect, folderWith, isSanitized, program, startApp } from './support.mjs';

test('memory and GL objects stay flat over 200,000 frames', async (t) => {
  const frames = isSanitized ? 40_000 : 200_000;
  const env = { OK_FIXED_CLOCK: '1', OK_WINDOW_WIDTH: '32', OK_WINDOW_HEIGHT: '32', OK_USER_DIR: folderWith() };
  const app = await startApp(t, program('soak'), [], { env });
  const kinds = Object.keys(clientKinds);
  let clients = 0;
  for (; !app.log.includes(`frame ${frames}:`); await sleep(20)) {
    const client = await connect(t, app, kinds[clients++ % kinds.length]);
    await client.call('query', { name: 'item*' });
    await client.call('view_frame');
    await client.close();
  }
  const reports = [...app.log.matchAll(/^frame (\d+): (\d+) bytes, (\d+) GL/gm)].map((match) => match.slice(1).map(Number));
  t.diagnostic(`${clients} clients; ${reports.join(' ')}`);
  const [firstFrame, firstBytes, firstObjects] = reports[2]; // Pools have filled by then.
  const [lastFrame, lastBytes, lastObjects] = reports.at(-1);
  assert.ok(clients > 20 && firstObjects > 10);
  assert.equal(lastObjects, firstObjects);
  const recordingBytes = 2 * 8 * (lastFrame - firstFrame); // Its lists double as they grow, up to their limit.
  assert.ok(lastBytes - firstBytes < recordingBytes + 500_000, `${lastBytes - firstBytes} bytes more`);
});
