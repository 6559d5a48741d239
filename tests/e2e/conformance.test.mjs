// The official conformance suite's scenarios that apply to a server with only tools.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { connect, folderWith, program, start, startApp } from './support.mjs';

const toolScenarios = ['tools-list', 'tools-call-simple-text', 'tools-call-image', 'tools-call-error', 'tools-call-with-progress'];
// In the legacy era, server-sse-multiple-streams checks nothing unless the server keeps sessions.
const scenarios = {
  '2025-11-25': ['server-initialize', 'ping', 'dns-rebinding-protection', ...toolScenarios],
  '2026-07-28': ['server-stateless', 'caching', 'http-header-validation', 'dns-rebinding-protection', 'server-sse-multiple-streams', ...toolScenarios],
};

// These checks need prompts, resources, or a tool that requires a capability of the client. The server has none.
const inapplicable = {
  'server-stateless': ['sep-2575-server-rejects-undeclared-capability', 'sep-2575-missing-capability-http-400'],
  caching: ['prompts-list', 'resources-list', 'resources-templates-list'].map((list) => `sep-2549-${list}-caching-hints`),
};

const suite = fileURLToPath(import.meta.resolve('./node_modules/@modelcontextprotocol/conformance/dist/index.js'));
for (const [version, names] of Object.entries(scenarios)) {
  test(`conformance to ${version}`, async (t) => {
    const app = await startApp(t, program('probe'), [], { env: { OK_MCP_AUTH: '0', OK_PAUSED: '1' } }); // It sends no token.
    await (await connect(t, app)).call('get_state');
    for (const name of names) {
      await t.test(name, async () => {
        const run = start(t, process.execPath, [suite, 'server', '--url', `${app.url}`, '--spec-version', version, '--scenario', name], { cwd: folderWith() });
        await run.exited;
        assert.match(run.log, /Passed: [1-9]/);
        const failed = [...run.log.matchAll(/\[([\w-]+) *\] \S*FAILURE/g)].map((match) => match[1]);
        assert.deepEqual(failed, inapplicable[name] ?? [], run.log);
        assert.match(run.log, new RegExp(`, ${failed.length} failed`));
      });
    }
  });
}
