// Times `ok bundle` beside the plain archivers, on made-up assets. Prints table rows for run.py.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';

import { machOApp, projectWith, tool } from '../e2e/bundling.mjs';
import { folderWith, program } from '../e2e/support.mjs';

/** Half are noise, as pictures and sounds are to a compressor, and half are a model's text. */
function assets(count, bytes) {
  const lines = Array.from({ length: 40_000 }, () => `v ${[0, 0, 0].map(() => (Math.random() * 9).toFixed(4)).join(' ')}\n`).join('');
  const text = (i) => Buffer.alloc(bytes, lines.slice((i * 997) % 500_000));
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [`assets/${i % 100}/${i}`, i % 2 ? text(i) : randomBytes(bytes)]));
}

/** The median seconds and megabytes of three runs. */
function measure(command, before = () => {}) {
  const script = `import resource, subprocess, sys, time
start = time.monotonic(); subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)`;
  const runs = [0, 1, 2].map(() => (before(), tool('python3', ['-c', script, ...command]).split(' ').map(Number)));
  const [seconds, megabytes] = runs.sort((a, b) => a[0] - b[0])[1];
  return { seconds: seconds.toFixed(2), megabytes: megabytes.toFixed(0) };
}

const binaries = { macos: machOApp('arm64'), linux: program('viewer') };
console.log('| Assets | Target | Bundle, s | Memory, MB | Again, s | Verify, s | `zip -r` or `tar czf` of the assets, s |\n| --- | --- | --- | --- | --- | --- | --- |');
for (const [title, count, bytes] of [['10 of 20 kB', 10, 2e4], ['10,000 of 20 kB', 10_000, 2e4], ['10 of 20 MB', 10, 2e7]]) {
  const project = projectWith({}, assets(count, bytes));
  for (const [target, binary] of Object.entries(binaries)) {
    const out = folderWith();
    const clear = () => tool('find', [out, '-mindepth', '1', '-delete']);
    const peer = measure(target === 'macos' ? ['zip', '-qr', `${out}/a.zip`, `${project}/assets`] : ['tar', 'czf', `${out}/a.tgz`, '-C', project, 'assets'], clear);
    const command = [program('ok'), 'bundle', project, '--target', target, '--binary', binary, '--out', out];
    const first = measure(command, clear);
    const again = measure(command);
    const verify = measure([program('ok'), 'bundle', '--verify', `${out}/demo.${target === 'macos' ? 'zip' : 'tar.gz'}`]);
    console.log(`| ${[title, target, first.seconds, first.megabytes, again.seconds, verify.seconds, peer.seconds].join(' | ')} |`);
    clear();
  }
  fs.rmSync(project, { recursive: true });
}
