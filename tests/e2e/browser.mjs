// Bundles projects for the web, serves them, and opens them in headless Chromium or in Firefox.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after } from 'node:test';

import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import puppeteer from 'puppeteer-core';

import { succeeds } from './bundling.mjs';
import { startDesktop } from './desktop.mjs';
import { buildDir, environment, eventually, folderWith, patience } from './support.mjs';

export const webEnvironment = { XDG_CACHE_HOME: path.join(buildDir, 'cache') };

export const projectOf = (source, settings = {}, files = {}) =>
  folderWith({
    'main.cpp': source,
    'okengine.json': JSON.stringify({ name: 'demo', ...settings }),
    'CMakeLists.txt': 'cmake_minimum_required(VERSION 4.4)\nproject(demo CXX)\nfind_package(OkEngine REQUIRED)\nok_add_app(demo main.cpp)\n',
    ...files,
  });

/** Gives the folder that holds its page. */
export function bundled(project) {
  succeeds(['bundle', project, '--target', 'web'], webEnvironment);
  return path.join(project, 'dist');
}

let launched;
after(async () => (await launched)?.close());

function findProgram(...names) {
  const found = process.env.PATH.split(path.delimiter).flatMap((directory) => names.map((name) => path.join(directory, name))).find(fs.existsSync);
  assert.ok(found, `${names[0]} is not on PATH`);
  return found;
}

function browser() {
  const executablePath = findProgram('chromium');
  const args = ['--enable-unsafe-swiftshader', '--disable-quic', '--autoplay-policy=document-user-activation-required'];
  return (launched ??= chromium.launch({ executablePath, args }));
}

/** The plainest of servers: from a subfolder, and with no content type but the page's. */
async function serve(t, folder) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, 'http://any').pathname.replace(/^\/some\/where/, '').replace(/\/$/, '/index.html'));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, file.endsWith('.html') ? { 'content-type': 'text/html' } : {}).end(fs.readFileSync(file));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/some/where/`;
}

/** Gives Playwright's page, with the console's `lines`, and those of them that are `complaints`. */
export async function openPage(t, folder, { env = {}, width = 640, height = 360, density = 1, hasTouch, prepare } = {}) {
  const context = await (await browser()).newContext({ viewport: { width, height }, deviceScaleFactor: density, hasTouch });
  t.after(() => context.close());
  return openTab(context, await serve(t, folder), env, prepare);
}

/** As openPage, but returns Puppeteer's page: Playwright cannot drive Firefox ESR. Firefox needs an X server for WebGL. */
export async function openPageInFirefox(t, directory) {
  let firefox;
  t.after(() => firefox?.close()); // Before the X server ends.
  const { env } = await startDesktop(t);
  firefox = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findProgram('firefox-esr', 'firefox'),
    headless: false,
    env: environment({ ...env, HOME: folderWith() }),
    defaultViewport: { width: 640, height: 360 },
    extraPrefsFirefox: { 'webgl.force-enabled': true },
    timeout: patience,
  });
  const page = recordConsole(await firefox.newPage());
  page.picture = async () => PNG.sync.read(Buffer.from(await page.screenshot()));
  await page.goto(await serve(t, directory));
  return page;
}

function recordConsole(page) {
  Object.assign(page, { lines: [], complaints: [] });
  page.setDefaultTimeout(patience);
  page.on('pageerror', (error) => page.complaints.push(String(error)));
  page.on('console', (message) => {
    page.lines.push(message.text());
    const isAdvice = message.text().includes('GL Driver Message (OpenGL, Performance');
    if (['error', 'warning', 'warn'].includes(message.type()) && !isAdvice) page.complaints.push(message.text());
  });
  page.says = (pattern) => eventually(() => page.lines.find((line) => pattern.test(line)), `${pattern}, among ${page.lines.slice(-9)}`);
  return page;
}

async function openTab(context, address, env, prepare) {
  const page = Object.assign(recordConsole(await context.newPage()), { another: () => openTab(context, address, env) });
  page.picture = async () => PNG.sync.read(await page.screenshot({ style: '#okengine-status { display: none !important }' }));
  await page.addInitScript((variables) => (window.okEnvironment = variables), env);
  await prepare?.(page);
  await page.goto(address);
  return page;
}

/** The share of pixels in which a channel differs by more than `steps` of 255. */
export function shareThatDiffers(one, other, steps) {
  assert.deepEqual([one.width, one.height], [other.width, other.height]);
  let count = 0;
  for (let at = 0; at < one.data.length; at += 4) {
    count += [0, 1, 2].some((channel) => Math.abs(one.data[at + channel] - other.data[at + channel]) > steps);
  }
  return count / (one.width * one.height);
}
