// Faults in device code, which count only if a kernel can reach them.
#pragma once

#include <string>
#include <vector>

#include "lowering/portable/portable.hpp"

namespace llvm {
class CallBase;
}

namespace cuferry::lowering {

// NVIDIA's tools see PTX and undefined symbols only after optimisation, and libraries count on that: they put what an
// architecture lacks behind a condition that is constant once inlined.
class DeferredErrors {
 public:
  // Replaces `call` with a marker.
  void defer(llvm::CallBase& call, const std::string& message);

  // Throws if a marker or an undefined symbol survives optimisation; otherwise leaves neither in the module.
  void report_reachable(llvm::Module& module, Linking linking) const;

 private:
  std::vector<std::string> messages_;
};

}  // namespace cuferry::lowering
