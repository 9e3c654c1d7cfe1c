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
  std::string ir;             // the module carries its IR, which goes from one command to the next in this file
  std::string names;          // where `text` lists the lowered names
  std::string libdevice;
  std::string cuda_arch = "sm_75";
  unsigned lazy = 0;           // how many of the last inputs of `nvvm` give only what the others need
  bool relocatable = false;    // the input was compiled with -rdc
  bool may_need_link = false;  // if the input has undefined symbols, the module is its IR alone
  Options options;
};

Arguments parse_arguments(std::span<char* const> words);

}  // namespace cuferry::lowering
