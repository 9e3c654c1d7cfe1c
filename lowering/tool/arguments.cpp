// Options are `--name` or `--name=value`; LLVM's own parser is not used, as libLLVM owns names such as --debug.
#include "lowering/tool/arguments.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <map>
#include <variant>

#include "lowering/back_ends.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering {
namespace {

using Field = std::variant<bool*, std::string*, unsigned*, std::uint64_t*>;

bool assign(bool& field, llvm::StringRef value) { return field = value.empty(); }

bool assign(std::string& field, llvm::StringRef value) {
  field = value;
  return !value.empty();
}

bool assign(std::unsigned_integral auto& field, llvm::StringRef value) { return llvm::to_integer(value, field, 10); }

void check(const Arguments& arguments) {
  const Options& options = arguments.options;
  if (arguments.output.empty() && arguments.command != "list") throw Failure("no output file: give -o FILE");
  const bool is_for_dialect = arguments.command == "passes" && options.platform == "nvidia";
  if (!find_back_end(options.platform) && !is_for_dialect) throw Failure("unknown platform '" + options.platform + "'");
  for (const unsigned width : {options.warp_size, options.mask_bits}) {
    if (width != 32 && width != 64) throw Failure("--warp-size and --mask-bits take 32 or 64");
  }
}

}  // namespace

Arguments parse_arguments(std::span<char* const> words) {
  if (words.empty()) {
    throw Failure(
        "usage: cuferry-lower compile|relocatable|nvvm|link|join|register|bundle|text|listing|portable "
        "[OPTION...] FILE... -o FILE\n"
        "       cuferry-lower passes --run=NAME[,NAME...] [OPTION...] FILE -o FILE\n"
        "       cuferry-lower list\n"
        "options for passes: --skip=NAME --print-after=NAME --report --verify");
  }
  Arguments arguments{words.front()};
  Options& options = arguments.options;
  options.host = llvm::Triple(llvm::sys::getProcessTriple()).getArchName();
  bool no_fmad = false;
  const std::map<llvm::StringRef, Field> fields = {
      {"--module-list", &arguments.module_list},
      {"--run", &arguments.run},
      {"--relocatable", &arguments.relocatable},
      {"--ir", &arguments.ir},
      {"--names", &arguments.names},
      {"--may-need-link", &arguments.may_need_link},
      {"--libdevice", &arguments.libdevice},
      {"--cuda-arch", &arguments.cuda_arch},
      {"--lazy", &arguments.lazy},
      {"--image", &arguments.image},
      {"--description", &arguments.description},
      {"--math-library", &options.math_library},
      {"--platform", &options.platform},
      {"--host", &options.host},
      {"--arch", &options.arch},
      {"--warp-size", &options.warp_size},
      {"--mask-bits", &options.mask_bits},
      {"--max-threads-per-block", &options.max_threads_per_block},
      {"--launch-bound", &options.launch_bound},
      {"--shared-memory-per-block", &options.shared_memory_per_block},
      {"--ftz", &options.precision.flush_denormals},
      {"--approximate-divide", &options.precision.approximate_divide},
      {"--approximate-sqrt", &options.precision.approximate_sqrt},
      {"--fast-math", &options.precision.fast_math},
      {"--no-fmad", &no_fmad},
      {"--debug", &options.debug},
      {"--line-info", &options.line_info},
      {"--poison-memory", &options.poison_memory},
  };
  for (std::size_t i = 1; i < words.size(); ++i) {
    const llvm::StringRef word = words[i];
    const llvm::StringRef value = word.split('=').second;
    if (word == "-o" && i + 1 < words.size()) {
      arguments.output = words[++i];
    } else if (word == "--sanitize=address") {
      options.sanitize_address = true;
    } else if (llvm::is_contained({"--skip", "--print-after", "--report", "--verify"}, word.split('=').first)) {
      arguments.pass_settings += word.drop_front(2).str() + ",";
    } else if (!word.starts_with("-")) {
      arguments.inputs.push_back(word.str());
    } else if (const auto field = fields.find(word.split('=').first); field == fields.end()) {
      throw Failure("unknown option '" + word + "'");
    } else if (!std::visit([&](auto* target) { return assign(*target, value); }, field->second)) {
      throw Failure("bad value in '" + word + "'");
    }
  }
  options.precision.contract = !no_fmad;
  check(arguments);
  return arguments;
}

}  // namespace cuferry::lowering
