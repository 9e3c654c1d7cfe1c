// Prints hazards as a compiler's diagnostics, in nvcc's form.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <string>

#include "lowering/waves/hazards.hpp"

namespace cuferry::overlay {

class Report {
 public:
  Report(std::string source, bool shows_warnings) : source_(std::move(source)), shows_warnings_(shows_warnings) {}

  void add(const lowering::waves::Hazard& hazard);
  void add_double(const llvm::Instruction& where);
  void add_wide_atomic(const llvm::Instruction& where);

  // Ends with the options that accept the risks, and says whether the build must stop.
  bool finish() const;

 private:
  // Returns false if that line has been named before.
  bool print(const llvm::Instruction& where, llvm::StringRef severity, llvm::StringRef message);

  void add_risk(llvm::StringRef risk);

  std::string source_;
  bool shows_warnings_;
  llvm::StringSet<> printed_;
  std::vector<std::string> risks_;
};

}  // namespace cuferry::overlay
