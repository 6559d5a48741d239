// Downloads the app and starts it in the canvas with the id "okengine". It shows progress and errors over that canvas.
(async () => {
  const app = APP_DESCRIPTION;
  const folder = document.currentScript.src;
  const addressOf = (name) => new URL(`${name}?v=${app.downloads[name].version}`, folder).href;
  const canvas = document.getElementById('okengine');
  const status = Object.assign(document.createElement('div'), { id: 'okengine-status' });
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  let hasEnded = false;
  let lastError;
  let storageNotice;
  document.getElementById('okengine-no-loader')?.remove();

  function show(role, heading, ...rest) {
    status.role = role;
    status.style.cssText = `position: absolute; inset: 0; display: grid; place-content: center; justify-items: center; gap: 1em;
      padding: 2em; overflow: auto; background: #14161ce8; color: #eee; font: 16px/1.5 system-ui, sans-serif`;
    status.replaceChildren(element('strong', { textContent: heading }), ...rest);
    canvas.after(status);
  }

  function end(role, heading, message = '') {
    if (hasEnded) return;
    hasEnded = true;
    const text = element('div', { textContent: message, style: 'max-width: 44em; white-space: pre-wrap; overflow-wrap: anywhere' });
    // The key that chose Quit may still be down, and its repeats must not press the button.
    const onkeydown = (event) => !event.repeat;
    const button = element('button', { textContent: 'Start again', onclick: () => location.reload(), onkeydown });
    const hasFocus = [canvas, document.body].includes(document.activeElement);
    if (document.fullscreenElement === canvas) document.exitFullscreen();
    if (document.pointerLockElement === canvas) document.exitPointerLock();
    canvas.inert = true; // Its listeners would swallow Tab.
    show(role, heading, text, button);
    if (hasFocus) button.focus({ preventScroll: true });
  }

  /** Shows one notice, for five seconds and then until the next key or click in the app. */
  function showStorageError(cause) {
    if (storageNotice) return;
    const textContent = `This browser is not letting ${app.name} save, so progress and settings will be lost when the tab closes.`;
    console.warn(`[ok] warning: ${textContent} ${cause}`);
    storageNotice = element('div', { id: 'okengine-notice', role: 'alert', textContent });
    storageNotice.style.cssText = `position: absolute; inset: auto 0 0; z-index: 1; padding: 0.5em 1em; pointer-events: none; text-align: center;
      background: #14161ce8; color: #ffc85a; font: 14px/1.5 system-ui, sans-serif`;
    canvas.after(storageNotice);
    const dismiss = () => storageNotice.remove();
    setTimeout(() => ['keydown', 'pointerdown'].forEach((type) => canvas.addEventListener(type, dismiss, { once: true })), 5000);
  }
  const fail = (message) => end('alert', `${app.name} has stopped`, message);

  const progress = element('progress', { value: 0, max: app.downloads['app.wasm'].size + app.downloads['data.bin'].size, style: 'width: 16em' });

  async function download(name) {
    const response = await fetch(addressOf(name)).catch(() => {
      throw new Error(`${name} could not be downloaded. Check the connection.`);
    });
    if (!response.ok) throw new Error(`The server answered ${response.status} for ${name}.`);
    const bytes = new Uint8Array(app.downloads[name].size);
    let size = 0;
    for (let reader = response.body.getReader(), piece; (piece = (await reader.read()).value); size += piece.length) {
      if (size + piece.length <= bytes.length) bytes.set(piece, size);
      progress.value += piece.length;
    }
    if (size !== bytes.length) throw new Error(`${name} is not the file that this page was made with. Upload the whole folder again.`);
    return bytes;
  }

  const runScript = (name) =>
    new Promise((onload, reject) => {
      document.head.append(element('script', { src: addressOf(name), onload, onerror: () => reject(new Error(`${name} could not be downloaded.`)) }));
    });

  function log(line) {
    const [, level, message] = line.match(/^\[ok\] (error|warning): (.*)/) ?? [];
    if (level === 'error') lastError = message;
    console[{ error: 'error', warning: 'warn' }[level] ?? 'log'](line);
  }

  try {
    if (location.protocol === 'file:') throw new Error('A browser runs this only from a web server. To try it, run `python3 -m http.server` in its folder.');
    show('status', app.name, progress);
    const [wasmBinary, data] = await Promise.all([download('app.wasm'), download('data.bin'), runScript('app.js')]);
    let offset = 0;
    const running = await createApp({
      canvas,
      wasmBinary,
      appFiles: app.files.map(([path, size]) => [path, size === null ? null : data.subarray(offset, (offset += size))]),
      userFolder: app.userFolder,
      environment: window.okEnvironment ?? {},
      printErr: log,
      onFailure: fail,
      onStorageError: showStorageError,
      onAbort: (why) => fail(lastError ?? `It has crashed. ${why}`),
      onExit: (code) => (code === 0 ? end('status', `${app.name} has ended`) : fail(lastError ?? `It ended with status ${code}.`)),
    });
    await running.loadFiles();
    status.remove();
    canvas.tabIndex = 0;
    canvas.style.outline = canvas.style.touchAction = 'none';
    canvas.focus({ preventScroll: true });
    running.start();
  } catch (error) {
    fail(error.message);
  }
})();
