// The engine's side of a page, as an Emscripten library. Page.h declares it, and start.js sets up `page`.
addToLibrary({
  okPageYield__deps: ['$Asyncify', '$IDBFS', '$ENV', '$PATH', '$UTF8ToString', '$stringToNewUTF8', 'free'], // Also for start.js and the rest.
  okPageYield__async: true,
  okPageYield(waitsForFrame, seconds) {
    return Asyncify.handleSleep((resume) => page.yieldUntil(waitsForFrame, seconds, resume));
  },
  okPageWake() {
    page.wake();
  },

  okPageStartGl__deps: ['$GL'],
  okPageStartGl() {
    // The engine draws offscreen, and only copies to the canvas.
    const options = { alpha: false, depth: false, antialias: false, powerPreference: 'high-performance' };
    const gl = (page.gl = page.canvas.getContext('webgl2', options));
    if (!gl) return stringToNewUTF8('This browser does not offer WebGL 2. Update it, or turn on its graphics acceleration.');
    if (!gl.getExtension('EXT_color_buffer_float') && !gl.getExtension('EXT_color_buffer_half_float')) {
      return stringToNewUTF8("This browser's WebGL 2 cannot draw in floating point.");
    }
    page.hasAnisotropy = Boolean(gl.getExtension('EXT_texture_filter_anisotropic'));
    if (!GL.currentContext) GL.makeContextCurrent(GL.registerContext(gl, { majorVersion: 2, enableExtensionsByDefault: false }));
    return 0;
  },
  okPageHasAnisotropy() {
    return page.hasAnisotropy;
  },
  okPageTakeGlReset() {
    const wasLost = page.wasGlLost;
    page.wasGlLost = false;
    return wasLost || page.gl.isContextLost();
  },
  okPageIsGlLost() {
    return page.gl.isContextLost();
  },

  okPageReadState(state) {
    HEAPF64.set(page.readState(), state >> 3);
  },
  okPageTakeEvent(numbers) {
    const event = page.events.shift();
    if (!event) return 0;
    HEAPF64.set([event.type, event.number || 0, event.x || 0, event.y || 0], numbers >> 3);
    return stringToNewUTF8(event.text || '');
  },

  okPageSetTitle(title) {
    document.title = UTF8ToString(title);
  },
  okPageSetFullscreen(fullscreen) {
    page.wantsFullscreen = Boolean(fullscreen);
    page.askForWishes();
  },
  okPageSetCursorMode(isVisible, isCaptured) {
    page.setCursor({ isVisible, isCaptured });
  },
  okPageSetCursorShape(name) {
    page.setCursor({ style: UTF8ToString(name) });
  },
  okPageSetCursorImage(rgba, width, height, hotX, hotY) {
    const picture = Object.assign(document.createElement('canvas'), { width, height });
    const pixels = new Uint8ClampedArray(HEAPU8.slice(rgba, rgba + width * height * 4).buffer);
    picture.getContext('2d').putImageData(new ImageData(pixels, width, height), 0, 0);
    page.setCursor({ style: `url(${picture.toDataURL()}) ${hotX} ${hotY}, default` });
  },
  okPageClipboard() {
    return stringToNewUTF8(page.clipboard);
  },
  okPageSetClipboard(text) {
    page.clipboard = UTF8ToString(text);
    if (navigator.clipboard) navigator.clipboard.writeText(page.clipboard).catch(() => {});
  },

  okPagePublishPreferenceChanges(path, changes) {
    const file = UTF8ToString(path);
    if (file.startsWith(`${page.userMount.mountpoint}/`)) (page.unsharedChanges[file] ??= []).push(UTF8ToString(changes));
  },

  okPageMaySound() {
    return page.hasHadGesture;
  },
  okPageRethrow() {
    throw page.escaped;
  },

  /** Gives its number, or -1, and writes its channels, samples a second and frames. */
  okPageFindSound(bytes, size, format) {
    const wanted = HEAPU8.subarray(bytes, bytes + size);
    const number = page.sounds.findIndex((sound) => sound.bytes.length === size && sound.bytes.every((byte, at) => byte === wanted[at]));
    if (number >= 0) {
      const { numberOfChannels, sampleRate, length } = page.sounds[number].decoded;
      HEAP32.set([numberOfChannels, sampleRate, length], format >> 2);
    }
    return number;
  },
  okPageReadSound(number, firstFrame, frames, samples) {
    const { decoded } = page.sounds[number];
    const channels = decoded.numberOfChannels;
    for (let channel = 0; channel < channels; ++channel) {
      const source = decoded.getChannelData(channel);
      for (let frame = 0; frame < frames; ++frame) HEAPF32[(samples >> 2) + frame * channels + channel] = source[firstFrame + frame];
    }
  },

  okPageSetSpeakersPaused__deps: ['$AL'],
  okPageSetSpeakersPaused(paused) {
    if (AL.currentCtx) AL.currentCtx.audioCtx[paused ? 'suspend' : 'resume']();
  },
});
