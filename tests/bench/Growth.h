// Scaling benchmarks. `scripts/bench growth` runs each registered workload at N and at 10N, each in a new process.
#pragma once

#include <functional>

namespace bench {

/// Returns the milliseconds that a job of size `count` took.
using GrowthFunction = double (*)(int count);

/// A static instance registers a workload. `baseCount` is N.
struct GrowthWorkload {
  GrowthWorkload(const char *name, int baseCount, GrowthFunction function);
};

/// Initializes OkCore: headless, on the fixed clock, and otherwise with default settings.
void initializeHeadlessApp();
/// Returns the CPU time that all threads of the process spent in `job`.
double measureCpuMs(const std::function<void()> &job);

} // namespace bench
