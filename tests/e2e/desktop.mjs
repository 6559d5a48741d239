// An X server with a window manager, and apps on it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

import { connect, eventually, folderWith, program, start, startApp } from './support.mjs';

/** Waits until `probe` gives that. Lists are compared flat. */
export async function becomes(probe, expected) {
  let last;
  await eventually(async () => `${(last = await probe())}` === `${expected}`, { toString: () => `${probe} to be ${expected}, not ${last}` });
}

/** The share of one core that a process uses over the next few seconds. */
export async function coreShare(app, seconds = 2) {
  const tasks = `/proc/${app.child.pid}/task`;
  const used = () => fs.readdirSync(tasks).reduce((sum, task) => sum + parseInt(fs.readFileSync(`${tasks}/${task}/schedstat`, 'utf8')), 0);
  const before = used();
  await sleep(seconds * 1000);
  return (used() - before) / 1e9 / seconds;
}

export async function startDesktop(t, { screen = '1024x768', dpi = 96 } = {}) {
  const frameBuffer = folderWith();
  const server = start(t, 'Xvfb', ['-displayfd', '1', '-screen', '0', `${screen}x24`, '-noreset', '-nolisten', 'tcp', '-fbdir', frameBuffer]);
  const env = { DISPLAY: `:${(await eventually(() => server.log.match(/^(\d+)$/m)))[1]}` };
  const run = (command, ...args) => execFileSync(command, args.map(String), { env: { ...process.env, ...env, LC_ALL: 'C.UTF-8' }, encoding: 'utf8' }).trim();
  run('xprop', '-root', '-f', 'RESOURCE_MANAGER', '8s', '-set', 'RESOURCE_MANAGER', `Xft.dpi: ${dpi}`);
  start(t, 'openbox', ['--startup', 'echo ready'], { env: { ...env, XDG_CACHE_HOME: folderWith() } });
  await eventually(() => run('xprop', '-root', '_NET_WORKAREA').includes('='));
  run('xdotool', 'mousemove', 9999, 9999); // The cursor is drawn on the screen too.
  const managed = () => run('xprop', '-root', '_NET_CLIENT_LIST').match(/0x\w+/g) ?? [];
  const titleOf = (id) => run('xdotool', 'getwindowname', id);

  /** Xvfb keeps the screen in an XWD file: a header, a colour table, then BGRX rows. */
  const screenAt = (x, y) => {
    const dump = fs.readFileSync(`${frameBuffer}/Xvfb_screen0`);
    const offset = dump.readUInt32BE(0) + dump.readUInt32BE(76) * 12 + y * dump.readUInt32BE(48) + x * 4;
    return [...dump.subarray(offset, offset + 3)].reverse();
  };

  const windowOf = (id) => {
    const geometry = () => {
      const info = run('xwininfo', '-id', id);
      return ['Absolute upper-left X', 'Absolute upper-left Y', 'Width', 'Height'].map((name) => Number(info.match(`${name}: +(-?\\d+)`)[1]));
    };
    const onScreen = (...point) => geometry().slice(0, 2).map((corner, axis) => corner + Math.round(point[axis]));
    return { id, geometry, title: () => titleOf(id), moveTo: (x, y) => run('xdotool', 'mousemove', ...onScreen(x, y)), shownAt: (x, y) => screenAt(...onScreen(x, y)) };
  };

  const open = async (command, args, { width = 400, height = 300, cwd, settings } = {}) => {
    const others = managed();
    const own = { OK_HEADLESS: '0', OK_USER_DIR: folderWith(), OK_WINDOW_WIDTH: `${width}`, OK_WINDOW_HEIGHT: `${height}` };
    const app = await startApp(t, command, args, { cwd, env: { ...env, ...own, ...settings } });
    const client = await connect(t, app);
    const id = await eventually(() => managed().find((one) => !others.includes(one)));
    await eventually(async () => (await client.call('get_state')).frame > 0);
    return { app, client, ...windowOf(id) };
  };

  /** Another program's window. `beside` puts it in a corner, where it covers no other. */
  const startHost = async ({ beside = false } = {}) => {
    const process = start(t, program('x11_host'), [], { env });
    const id = `0x${Number((await eventually(() => process.log.match(/^(\d+)\n/)))[1]).toString(16)}`;
    await eventually(() => managed().includes(id));
    if (beside) run('xdotool', 'windowsize', id, 200, 150, 'windowmove', id, 0, 0);
    const cursor = async () => {
      process.log = '';
      process.child.stdin.write('\n');
      return (await eventually(() => process.log.match(/cursor (.*)\n/)))[1].split(' ');
    };
    return { process, cursor, ...windowOf(id) };
  };
  return { env, run, open, screenAt, windowOf, startHost, idOf: (title) => managed().find((id) => titleOf(id) === title) };
}

/** The commands of WindowProbe.cpp. */
export function probeCalls(client) {
  const seen = async (window = 'main') => (await client.call('inspect', { object: 'app' })).fields[window];
  return {
    client,
    seen,
    facts: (window = 'main') => client.call('facts', { window }),
    control: async (call, numbers = [], text = '', window = 'main') => (await client.call('control', { call, with: numbers, text, window })).result,
    updatesPass: async () => {
      const { updates } = await seen();
      await eventually(async () => (await seen()).updates > updates + 5);
    },
  };
}

export async function openProbe(desktop, settings) {
  const window = await desktop.open(program('window_probe'), [], { settings });
  return { ...window, ...probeCalls(window.client) };
}
