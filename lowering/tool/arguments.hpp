// The command line of cuferry-lower.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lowering/options.hpp"

namespace cuferry::lowering {

struct Arguments {
  std::string command;
  std::vector<std::string> inputs;
  std::string output;
  std::string module_list;
  std::string image;
  std::string description;
  std::string run;            // the passes that the command `passes` runs
  std::string pass_settings;  // as for passes::Runner::configure
  bool relocatable = false;   // for the dialect's passes
  Options options;
};

Arguments parse_arguments(std::span<char* const> words);

}  // namespace cuferry::lowering
