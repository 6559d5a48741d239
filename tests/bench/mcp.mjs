// The MCP rows of scripts/bench. With the argument `serve`, it is instead the peer: an echo server on the official SDK.
import { once } from 'node:events';
import http from 'node:http';
import { createRequire } from 'node:module';
import net from 'node:net';
import { fileURLToPath } from 'node:url';

import { connect, connectBridge, eventually, folderWith, program, start, startApp } from '../e2e/support.mjs';

const require = createRequire(new URL('../e2e/package.json', import.meta.url));

/** With one session and plain JSON replies, which is its quickest arrangement. */
async function serveEcho() {
  const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
  const { StreamableHTTPServerTransport } = require('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const server = new McpServer({ name: 'echo', version: '1' });
  server.registerTool('echo', { inputSchema: { text: require('zod').z.string() } }, (given) => ({ content: [{ type: 'text', text: JSON.stringify(given) }] }));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'only', enableJsonResponse: true });
  await server.connect(transport);
  const listener = http.createServer((request, response) => transport.handleRequest(request, response)).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  console.log(`http://127.0.0.1:${listener.address().port}/mcp`);
}

const cleanUps = [];
const scope = { after: (cleanUp) => cleanUps.push(cleanUp) };
async function cleanUp() {
  for (const one of cleanUps.splice(0).reverse()) await one();
}

async function time(action, repeats) {
  const times = [];
  for (let i = 0; i < repeats * 1.3; ++i) {
    const before = performance.now();
    await action();
    times.push(performance.now() - before);
  }
  const sorted = times.slice(-repeats).sort((a, b) => a - b);
  return { median: sorted[repeats >> 1], p99: sorted[Math.floor(repeats * 0.99)] };
}

/** A client that costs next to nothing, so that the time is the server's. */
async function bareClient(server) {
  const socket = net.connect(server.url.port, '127.0.0.1').setNoDelay().setEncoding('utf8');
  scope.after(() => socket.destroy());
  let id = 0;
  return async () => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: ++id, method: 'tools/call', params: { name: 'echo', arguments: { text: 'marco' } } });
    socket.write(
      `POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer ${server.token}\r\nMcp-Session-Id: only\r\nContent-Type: application/json\r\n` +
        `Accept: application/json, text/event-stream\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
    );
    for (let reply = ''; !reply.includes('marco'); ) reply += await once(socket, 'data');
  };
}

async function roundTrips() {
  const env = { XDG_DATA_HOME: folderWith(), OK_PAUSED: '1' };
  const peer = start(scope, process.execPath, [fileURLToPath(import.meta.url), 'serve']);
  const servers = { okengine: await startApp(scope, program('probe'), [], { env }), peer: { url: new URL(await eventually(() => peer.log.trim())) } };
  const results = { bare: {}, sdk: {} };
  for (const [name, server] of Object.entries(servers)) {
    const client = await connect(scope, server);
    results.sdk[name] = await time(() => client.call('echo', { text: 'marco' }), 2000);
    results.bare[name] = await time(await bareClient(server), 5000);
  }
  const bridge = await connectBridge(scope, folderWith(), env);
  results.bridge = { okengine: await time(() => bridge.call('echo', { text: 'marco' }), 2000), peer: results.sdk.peer };
  await cleanUp();
  return results;
}

async function toolTimes(count) {
  const env = { OK_PAUSED: '1', OK_USER_DIR: folderWith(), OK_WINDOW_WIDTH: '1280', OK_WINDOW_HEIGHT: '720' };
  const client = await connect(scope, await startApp(scope, program('probe'), [`${count}`, 'still'], { env }));
  const calls = [
    ['get_state'],
    ['view_frame'],
    ['view_frame', { labels: true }],
    ['screenshot', { path: 'a.png', overwrite: true }],
    ['view', { yaw_deg: 0 }],
    ['query', { name: 'box*9' }],
    ['query', { on_screen: true }],
    ['inspect', { object: 'box7' }],
    ['pick', { x: 300, y: 300 }],
    ['edit', { operations: [{ op: 'set', object: 'box7', field: 'position.y', value: 1 }] }],
    ['undo'],
    ['input', { events: [{ click_object: 'player' }] }],
    ['hold_input', { seconds: 0 }],
    ['pause'],
    ['step', { frames: 600 }],
    ['config'],
    ['console', { line: 'help' }],
    ['logs'],
    ['get_performance'],
    ['record', { action: 'save', path: 'a', overwrite: true }],
  ];
  const times = {};
  for (const [name, args = {}] of calls) {
    const label = name + (args.labels ? ', labels' : args.on_screen ? ', on screen' : args.frames ? ', 600 frames' : '');
    const call = async () => (await client.callTool({ name, arguments: args })).isError && Promise.reject(new Error(`${label} failed`));
    times[label] = (await time(call, 10)).median;
  }
  await cleanUp();
  return times;
}

if (process.argv[2] === 'serve') {
  await serveEcho();
} else {
  const count = Number(process.argv[2]);
  console.log(JSON.stringify({ ...(await roundTrips()), small: await toolTimes(10), large: await toolTimes(count) }));
}
