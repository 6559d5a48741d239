#pragma once

#include <OkEngine/base/detail/LogHistory.h>

#include <vector>

namespace test {

/// Returns the warnings and errors that `action` logs.
inline std::vector<std::string> captureWarnings(ok::FunctionRef<void()> action) {
  std::uint64_t firstNumber = 0;
  ok::forEachLogRecord([&](const ok::LogRecord &record) { firstNumber = record.number + 1; });
  action();
  std::vector<std::string> warnings;
  ok::forEachLogRecord([&](const ok::LogRecord &record) {
    if (record.number >= firstNumber && record.level >= OkLogLevel::Warning) {
      warnings.push_back(record.text);
    }
  });
  return warnings;
}

} // namespace test

/// Passes if the expression logs exactly one warning, which contains `part`.
#define CHECK_ONE_WARNING(expression, part)                                                                            \
  do {                                                                                                                 \
    const auto loggedWarnings = ::test::captureWarnings([&] { static_cast<void>(expression); });                       \
    CHECK(loggedWarnings.size() == 1);                                                                                 \
    CHECK(doctest::String(loggedWarnings.empty() ? "" : loggedWarnings[0].c_str()) == doctest::Contains(part));        \
  } while (false)

#define CHECK_NO_WARNING(expression) CHECK(::test::captureWarnings([&] { static_cast<void>(expression); }).empty())
