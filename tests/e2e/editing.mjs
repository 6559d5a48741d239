// A small game for the editor's tests, and an editor on it.
import fs from 'node:fs';
import path from 'node:path';

import { connect, folderWith, program, sanitizers, startApp } from './support.mjs';

export const gameSource = `#include <OkEngine/OkEngine.h>
#include <OkEngine/ui/ImGui.h>
#include <csignal>
#include <utility>

struct Counter {
  int count = 0;
  std::string label;
  OkEntity partner;
};
OK_FIELDS(Counter, count, label, partner)

inline int &startsInThisLibrary() {
  static int starts = 0;
  return starts;
}

void misbehave(OkApp &app, const std::string &hook) {
  if (app.getScene()->find("throw in " + hook)) throw std::runtime_error(hook + " went wrong");
  if (app.getScene()->find("crash in " + hook)) std::raise(SIGSEGV);
  if (app.getScene()->find("exit in " + hook)) app.askForExit();
}

struct Game {
  int updates = 0, interfaces = 0, starts = 0;
  std::vector<OkWatch> watches;

  static void inputMap(OkInput &input) { input.addAction("jump", {OkKey::Space}); }
  void init(OkApp &app) {
    watches = {app.watch("updates", updates), app.watch("interfaces", interfaces), app.watch("starts", starts)};
    starts = ++startsInThisLibrary();
    app.addCommand("version", "Which build this is.", [] { return 1; });
    app.setOverlayCallback([text = std::string(100, 'x')](float) {});
    app.addSystem(OkStage::Update, [this](OkApp &) { ++updates; });
    OkConfig::set("render.fog", true);
    app.getScene()->addObject("walker")->add<Counter>();
    app.getScene()->addObject("post")->setPosition(1, 0, 0);
    misbehave(app, "init");
  }
  static void update(OkApp &app) {
    app.getScene()->each<Counter>([](Counter &counter) { counter.count += 1; });
    app.getScene()->find("walker")->move(1, 0, 0);
    if (OkObject *cube = app.getScene()->find("cube"); cube && app.getInput()->isActionHeld("jump")) cube->move(0, 0.1f, 0);
    app.getRandom()->uniform();
    misbehave(app, "update");
  }
  void gameUi(OkApp &) { ++interfaces; }
};

struct Tools {
  static void editorUpdate(OkApp &app) {
    if (OkObject *probe = app.getScene()->find("probe")) probe->move(1, 0, 0);
    if (OkItem *canvas = app.getScene()->findItem("paint me")) canvas->getMaterial().texture.texture.update({1, 1, {9, 9, 9, 255}});
    misbehave(app, "editorUpdate");
  }
  static void editorPanel(OkEditor &editor) {
    ImGui::BeginChild("left open");
    misbehave(editor.getApp(), "editorPanel");
    if (ImGui::Button("Add", {200, 60})) editor.run("edit", R"({"operations": [{"op": "create", "name": "from panel", "shape": "box"}]})");
    ImGui::EndChild();
  }
};

OK_GAME(Game, Tools)
`;

export const sceneText = JSON.stringify({
  format: 1,
  objects: [
    { name: 'cube', mesh: 'box', color: '#ff0000', components: { Counter: { count: 5, label: 'kept', partner: 'ball' } } },
    { name: 'ball', mesh: 'sphere', position: [-3, 0, 0] },
  ],
});

export function makeProject(files = {}) {
  const folder = folderWith({
    'okengine.json': '{"name": "Edited", "assets": "assets", "config": {"scene": "assets/scene.json"}}',
    'CMakeLists.txt': 'cmake_minimum_required(VERSION 4.4)\nproject(edited CXX)\nfind_package(OkEngine REQUIRED)\nok_add_app(edited main.cpp)\n',
    'main.cpp': gameSource,
    'assets/scene.json': sceneText,
    ...files,
  });
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
  const write = (name, text) => (read(name) === text ? undefined : fs.writeFileSync(path.join(folder, name), text));
  return { folder, read, write, scene: () => JSON.parse(read('assets/scene.json')) };
}

/** Shorthand for an editor's tools. */
export function editorCalls(client) {
  const editor = (action, more) => client.call('editor', { action, ...more });
  const edit = (...operations) => client.call('edit', { operations });
  const inspect = (object) => client.call('inspect', { object });
  return {
    client,
    editor,
    edit,
    inspect,
    create: (name) => edit({ op: 'create', name, shape: 'empty' }),
    counter: async (object) => (await inspect(object)).components.Counter,
    watched: async () => (await inspect('app')).fields,
    logs: async () => JSON.stringify(await client.call('logs')),
  };
}

export const compilerSettings = { CXXFLAGS: sanitizers ? `-fsanitize=${sanitizers}` : '' };

/** Headless, with the first build done unless it fails. */
export async function openEditor(t, project, env) {
  const own = { OK_WINDOW_WIDTH: '900', OK_WINDOW_HEIGHT: '600', OK_USER_DIR: folderWith(), ...compilerSettings };
  const app = await startApp(t, program('ok'), ['edit', project.folder], { env: { ...own, ...env } });
  const calls = editorCalls(await connect(t, app));
  await calls.editor('reload').catch(() => {});
  return { app, ...calls };
}
