#include "driver/config/catalog.hpp"

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

constexpr int format_version = 1;

std::string why_absent(const std::string& kind, const std::string& name, const Words& known) {
  if (contains(known, name)) return "'" + name + "' extends itself";
  return "there is no " + kind + "/" + name + ".json" + suggestion(name, known);
}

}  // namespace

Words Catalog::user_folders() {
  Words folders = split(environment("CUFERRY_PATH"), ':');
  for (const std::string& folder : folders) {
    if (folder[0] != '/') throw Error("CUFERRY_PATH names '" + folder + "'; give each folder's absolute path");
  }
  return folders;
}

Words Catalog::names(const std::string& kind) const {
  Words names;
  for (const fs::path& folder : folders_) {
    for (const fs::path& file : folder_entries(folder / kind)) {
      if (file.extension() == ".json") add_once(names, file.stem().string());
    }
  }
  std::ranges::sort(names);
  return names;
}

std::vector<JsonNode> Catalog::lineage(const std::string& kind, const std::string& name) const {
  std::vector<JsonNode> files;
  std::vector<fs::path> seen;
  for (std::string wanted = name; files.empty() || !wanted.empty(); wanted = files.back()["extends"].text()) {
    const auto file_in = [&](const fs::path& folder) { return folder / kind / (wanted + ".json"); };
    const auto folder = std::ranges::find_if(folders_, [&](const fs::path& candidate) {
      return is_present(file_in(candidate)) && !contains(seen, file_in(candidate));
    });
    if (folder == folders_.end()) {
      const std::string problem = why_absent(kind, wanted, names(kind));
      if (files.empty()) throw Error(problem);
      files.back()["extends"].fail(problem);
    }
    seen.push_back(file_in(*folder));
    files.push_back(JsonNode::load(seen.back(), format_version));
  }
  return files;
}

}  // namespace cuferry::driver
