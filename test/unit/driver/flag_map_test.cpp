// How flag maps extend each other, and what is said of a wrong one.
#include "driver/config/flag_map.hpp"

#include <catch2/catch.hpp>
#include <cstdlib>
#include <fstream>

namespace cuferry::driver {
namespace {

/// A map with these members, in a folder before the shipped ones.
FlagMap map_with(const std::string& members) {
  std::string folder = fs::temp_directory_path() / "flag-map-XXXXXX";
  REQUIRE(mkdtemp(folder.data()));
  const auto remove = [](const std::string* path) { fs::remove_all(*path); };
  const std::unique_ptr<std::string, decltype(remove)> removal(&folder, remove);
  fs::create_directory(folder + "/flagmaps");
  std::ofstream(folder + "/flagmaps/own.json") << R"({"version": 1, )" << members << "}";
  return FlagMap::load(Catalog({folder, CUFERRY_SOURCE_DIR}), "own");
}

FlagMap extension(const std::string& members) { return map_with(R"("extends": "clang-lowering", )" + members); }

const Mapping& entry(const FlagMap& map, const std::string& option, const std::string& value = "") {
  return map.mapping(*find_option(option), value);
}

TEST_CASE("a tool that an entry does not name keeps its inherited flags") {
  const FlagMap map = extension(R"("options": {"generate-line-info": {"flags": {"c c++": ["-g1"]}}})");
  const ToolFlags& flags = entry(map, "generate-line-info").flags;
  CHECK(flags.at("c") == Words{"-g1"});
  CHECK(flags.at("c++") == Words{"-g1"});
  CHECK(flags.at("assemble") == Words{"--line-info"});
}

TEST_CASE("an entry for a value comes before the option's, which replaces the inherited ones") {
  const FlagMap map = extension(R"("options": {"relocatable-device-code": {"refused": "no"},
                                               "relocatable-device-code=false": {"harmless": "as usual"}})");
  CHECK(entry(map, "relocatable-device-code", "true").kind == Mapping::Kind::refused);
  CHECK(entry(map, "relocatable-device-code", "false").reason == "as usual");
}

TEST_CASE("a map's own rules for host flags are tried before the inherited ones") {
  const FlagMap map = extension(R"("host-flags": [{"match": ["-fmine"], "harmless": "ours"}])");
  CHECK(map.host_flag_rules().front().patterns == Words{"-fmine"});
  CHECK(map.host_flag_rules().back().patterns == Words{"*"});
}

TEST_CASE("a mistake is reported with its file and key") {
  const auto [options, message] = GENERATE(table<std::string, std::string>({
      {R"("optimise": {"flags": {}})", "options.optimise: nvcc has no option with this long name"},
      {R"("optimize": {})", "options.optimize: needs exactly one of"},
      {R"("optimize": {"flags": {}, "refused": "no"})", "options.optimize: needs exactly one of"},
      {R"("optimize": {"refused": ""})", "options.optimize.refused: give the reason"},
      {R"("optimize": {"flags": {"ld": []}})", "options.optimize.flags.ld: unknown tool 'ld'"},
      {R"("ftz=maybe": {"flags": {}})", "options.ftz=maybe: the option does not take this value"},
  }));
  const std::string members = R"("options": {)" + options + "}";
  CHECK_THROWS_WITH(extension(members), Catch::Contains("own.json: " + message));
}

TEST_CASE("a map must have every option") {
  CHECK_THROWS_WITH(map_with(R"("options": {})"), Catch::EndsWith(": missing"));
}

}  // namespace
}  // namespace cuferry::driver
