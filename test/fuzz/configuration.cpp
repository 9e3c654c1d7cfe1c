// Fuzzes the JSON readers, and plans with what they accept. The input is read as each kind of file in turn.
#include "test/fuzz/planning.hpp"

namespace cuferry::fuzz {
namespace {

template <class Load>
void plan_with(Load load) try {
  static const std::vector calls{driver::parse({"a.cu", "b.c", "-O2", "-rdc=true", "-MD", "-Xcompiler=-fPIC", "-lm"}),
                                 driver::parse({"a.cu", "-E", "-arch=all-major", "--warp-size=native"}),
                                 driver::parse({"a.cu", "-cubin", "-G", "--use_fast_math"})};
  const driver::Context context = load();
  for (const driver::Invocation& call : calls) plan(call, context);
} catch (const driver::Error&) {
  return;
}

}  // namespace

void try_input(std::string_view input) {
  static const driver::Context shipped = context_for("nvidia");
  for (const char* folder : {"own/toolchains", "own/flagmaps"}) std::filesystem::create_directories(folder);
  for (const char* file : {"own/toolchains/input.json", "own/flagmaps/input.json", "own/toolkit.json"}) {
    saved(file, input);
  }
  plan_with([] { return context_for("input"); });
  plan_with([] {
    driver::FlagMap map = driver::FlagMap::load(driver::Catalog({"own", CUFERRY_SOURCE_DIR}), "input");
    driver::Context context = shipped;
    context.flag_map = std::move(map);
    return context;
  });
  plan_with([] {
    driver::Toolkit toolkit = driver::Toolkit::load("own");
    driver::Context context = shipped;
    context.toolkit = std::move(toolkit);
    return context;
  });
}

}  // namespace cuferry::fuzz
