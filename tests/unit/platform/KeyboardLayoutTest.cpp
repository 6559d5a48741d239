#include <support/Support.h>

#include <OkEngine/platform/detail/KeyboardLayout.h>

namespace {

ok::KeyboardLayout createLayout(std::initializer_list<std::pair<OkKey, const char *>> labels) {
  ok::KeyboardLayout layout;
  for (const auto &[key, label] : labels) {
    layout.setLabel(key, label);
  }
  return layout;
}

OkKey findShortcutKey(const ok::KeyboardLayout &layout, OkKey key) {
  OkEvent event{.type = OkEventType::KeyDown, .key = key};
  layout.setShortcutKey(event);
  return event.getShortcutKey();
}

} // namespace

TEST_CASE("a Latin keyboard layout moves shortcut letters and renames keys") {
  const ok::KeyboardLayout french = createLayout({{OkKey::Q, "A"},
                                                  {OkKey::A, "Q"},
                                                  {OkKey::Semicolon, "M"},
                                                  {OkKey::M, ","},
                                                  {OkKey::Apostrophe, "Ù"},
                                                  {OkKey::Num1, "&"},
                                                  {OkKey::IntlBackslash, "<"}});
  CHECK(findShortcutKey(french, OkKey::Q) == OkKey::A);
  CHECK(findShortcutKey(french, OkKey::Semicolon) == OkKey::M);
  CHECK(findShortcutKey(french, OkKey::M) == OkKey::Unknown);
  CHECK(findShortcutKey(french, OkKey::Num1) == OkKey::Num1);
  CHECK(findShortcutKey(french, OkKey::S) == OkKey::S);
  CHECK(french.getDisplayName(OkKey::Q) == "A");
  CHECK(french.getDisplayName(OkKey::M) == "Comma");
  CHECK(french.getDisplayName(OkKey::Apostrophe) == "Ù");
  CHECK(french.getDisplayName(OkKey::IntlBackslash) == "<");
  CHECK(french.getDisplayName(OkKey::Num1) == "Num1");
}

TEST_CASE("a keyboard layout in another script keeps shortcut letters at their US positions") {
  const ok::KeyboardLayout russian = createLayout({{OkKey::Z, "Я"}});
  CHECK(findShortcutKey(russian, OkKey::Z) == OkKey::Z);
  CHECK(russian.getDisplayName(OkKey::Z) == "Я");
  const ok::KeyboardLayout hebrew = createLayout({{OkKey::Q, "/"}, {OkKey::Z, "\u05D6"}});
  CHECK(findShortcutKey(hebrew, OkKey::Q) == OkKey::Q);
  CHECK(hebrew.getDisplayName(OkKey::Z) == "Z"); // The default font has no Hebrew.
}

TEST_CASE("the US keyboard layout's labels are the defaults") {
  CHECK(createLayout({{OkKey::A, "A"},
                      {OkKey::Z, "Z"},
                      {OkKey::Comma, ","},
                      {OkKey::Backslash, "\\"},
                      {OkKey::Apostrophe, "'"},
                      {OkKey::Backquote, "`"},
                      {OkKey::Space, " "},
                      {OkKey::Keypad1, "1"}})
            .getRevision() == 0);
}
