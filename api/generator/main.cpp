// generate-api TABLE RULES WORK PRIVATE: reads the folder of the table and that of the vendors' rules. What the build
// needs goes to WORK, and what toolkits need goes to PRIVATE, the tree's lib/cuferry.
#include <cstdio>

#include "api/generator/outputs.hpp"

namespace cuferry::api {
namespace {

void update_files(const fs::path& folder, const Files& files) {
  for (const auto& [name, text] : files) update_file(folder / name, text);
}

void generate(const fs::path& table_folder, const fs::path& rules_folder, const fs::path& work, const fs::path& tree) {
  const Table table = read_table(table_folder);
  Files headers = make_headers(table);
  headers["include/cuferry/api/stubs.txt"] = make_stub_list(table, false);
  update_files(work, headers);
  update_files(tree, headers);
  update_file(tree / "hip-libraries/include/cuferry/api/stubs.txt", make_stub_list(table, true));
  update_files(work, make_symbols(table));
  update_file(work / "api.md", make_page(table));
  for (const fs::directory_entry& entry : fs::directory_iterator(rules_folder)) {
    const fs::path& rules = entry.path();
    if (rules.extension() == ".names")
      update_files(tree / "vendors" / rules.stem() / "cuferry/names", make_vendor_names(table, rules));
  }
}

}  // namespace
}  // namespace cuferry::api

int main(int count, char** arguments) {
  try {
    if (count != 5) throw std::runtime_error("usage: generate-api TABLE RULES WORK PRIVATE");
    cuferry::api::generate(arguments[1], arguments[2], arguments[3], arguments[4]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "generate-api: %s\n", error.what());
    return 1;
  }
}
