// Times windows and the loop's modes on Xvfb, through the tests' probe. Prints table rows for run.py.
import { setTimeout as sleep } from 'node:timers/promises';

import { coreShare, openProbe, startDesktop } from '../e2e/desktop.mjs';

const endings = [];
const desktop = await startDesktop({ after: (end) => endings.push(end) });
const row = (title, figure, unit) => console.log(`| ${title} | ${figure.toPrecision(3)} ${unit} |`);

async function medianMs(work, between = async () => {}) {
  const times = [];
  for (let i = 0; i < 15; ++i) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
    await between();
  }
  return times.sort((a, b) => a - b)[7];
}

async function drawsPerSecond(probe, window) {
  const [{ draws }, started] = [await probe.facts(window), performance.now()];
  await sleep(2000);
  return (((await probe.facts(window)).draws - draws) * 1000) / (performance.now() - started);
}

console.log('| Figure | |\n| --- | --- |');
const turns = await openProbe(desktop, { OK_LOOP_MODE: 'turn_based' });
await sleep(500);
row('Idle and turn-based, with a client connected', (await coreShare(turns.app, 5)) * 100, '% of a core');
row('A call to it', await medianMs(() => turns.facts(), () => sleep(30)), 'ms');
row('Opening another window', await medianMs(() => turns.client.call('open', { name: 'side' }), () => turns.client.call('quit', { window: 'side' })), 'ms');
row('From a lost device to the next picture', await medianMs(async () => (await turns.client.call('lose_device'), turns.client.call('view_frame'))), 'ms');
await turns.client.call('quit');
await turns.app.exited;

const live = await openProbe(desktop, { OK_LOOP_PAUSE_HIDDEN: '1' });
await live.control('show', [0]);
await sleep(500);
row('Hidden and paused, with a client connected', (await coreShare(live.app, 5)) * 100, '% of a core');
await live.control('show', [1]);
row('One window', await drawsPerSecond(live, 'main'), 'frames a second');
await live.client.call('open', { name: 'side' });
row('Each of two windows', Math.min(...(await Promise.all(['main', 'side'].map((window) => drawsPerSecond(live, window))))), 'frames a second');
for (const end of endings.reverse()) await end();
