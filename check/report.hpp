// Collects hazards, judges each against the target, and prints them.
#pragma once

#include "check/source/project.hpp"
#include "check/target.hpp"

namespace cuferry::check {

struct Hazard {
  /// Also its key under "covers" in a toolchain file.
  std::string_view kind;
  /// A part of the file's text.
  std::string_view place;
  std::string problem;
  /// What to write instead, as an order.
  std::string remedy;
  /// How the target covers it, where that depends on more than the kind.
  std::string cover;
  /// A compiler may move or drop the plain accesses of a race, so no target can promise to cover it.
  bool is_plain_race = false;
};

using Hazards = std::vector<Hazard>;

class Report {
 public:
  explicit Report(const Target& target) : target_(target) {}

  void add(const File& file, Hazards hazards);

  std::string as_text() const;
  std::string as_json() const;
  /// As nvcc prints warnings, and with no verdict.
  std::string as_compiler_warnings() const;
  std::string summary(std::size_t files) const;

 private:
  struct Warning {
    std::string file;
    long line, column;
    Hazard hazard;
  };

  std::string message(const Hazard& hazard) const;

  const Target& target_;
  std::vector<Warning> warnings_;
};

}  // namespace cuferry::check
