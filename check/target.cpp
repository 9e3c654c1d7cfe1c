// What a toolkit provides is read from the toolkit itself, so that no list of names can go stale.
#include "check/target.hpp"

#include <llvm/Support/JSON.h>

#include <fstream>
#include <set>

#include "check/source/project.hpp"

namespace cuferry::check {
namespace {

/// The template libraries call the API without declaring it, and of cuferry's private headers only those count that
/// a public one includes.
bool declares_api(const fs::path& folder) {
  return !is_among(folder.filename().native(), {"cccl", "thrust", "cub", "cuda", "nv", "cuferry"});
}

std::vector<fs::path> public_headers(const fs::path& folder) {
  std::vector<fs::path> headers;
  std::error_code failure;
  const auto options = fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator entry(folder, options, failure), end; entry != end; entry.increment(failure)) {
    if (!declares_api(entry->path())) entry.disable_recursion_pending();
    headers.push_back(entry->path());
  }
  return headers;
}

void read_names(const fs::path& folder, std::unordered_set<std::string>& names) {
  std::set<fs::path> seen;
  for (std::vector<fs::path> pending = public_headers(folder); !pending.empty();) {
    const fs::path header = pending.back().lexically_normal();
    pending.pop_back();
    if (std::error_code absent; !fs::is_regular_file(header, absent) || !seen.insert(header).second) continue;
    const std::string text = read_text(header);
    const Lexed lexed = lex(text);
    for (const Token& token : lexed.tokens) {
      if (token.is_name() && library_of_name(token.text)) names.emplace(token.text);
    }
    for (const Include& include : lexed.includes) {
      for (const fs::path& path : {header.parent_path() / include.header, folder / include.header}) {
        if (holds(path.lexically_relative(folder).native(), "cuferry/")) pending.push_back(path);
      }
    }
  }
  // cuferry's own headers declare every function, and list those that only return an error.
  std::ifstream stubs(folder / "cuferry/api/stubs.txt");
  for (std::string name; stubs >> name;) names.erase(name);
}

bool any_holds(const std::vector<std::string>& folders, const fs::path& file) {
  std::error_code absent;
  // The placeholder of a library that the target lacks is a link into this folder.
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return fs::exists(folder / file, absent) &&
           fs::canonical(folder / file, absent).parent_path().filename() != "absent";
  });
}

}  // namespace

Target::Target(std::string_view json) {
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(json);
  if (!value) throw std::runtime_error("The target's description is not JSON: " + llvm::toString(value.takeError()));
  llvm::json::Path::Root root("the target's description");
  llvm::json::ObjectMapper object(*value, root);
  const auto number = [&](llvm::StringLiteral key, long long& field) {
    std::int64_t read = 0;
    const bool is_present = object.map(key, read);
    field = read;
    return is_present;
  };
  const auto texts = [&](llvm::StringLiteral key, Texts& field) {
    std::map<std::string, std::string> read;
    const bool is_present = object.map(key, read);
    field.insert(read.begin(), read.end());
    return is_present;
  };
  const bool is_whole =
      object && object.map("name", name) && number("warp-size", warp_size) && number("max-threads", max_threads) &&
      number("launch-bound", launch_bound) && number("lowest-bound", lowest_bound) &&
      object.map("lowest-bound-target", lowest_bound_target) && texts("covers", covers) && texts("lacks", lacks) &&
      object.map("headers", header_folders_) && object.map("libraries", library_folders_) &&
      object.map("renamed-libraries", renamed_libraries_);
  if (!is_whole) throw std::runtime_error(llvm::toString(root.getError()));
  if (warp_size == 32) {
    for (const char* kind : {"warp-size", "lane-mask"}) covers.emplace(kind, "its warps have 32 lanes");
  }
}

bool Target::declares(std::string_view identifier) const {
  if (!declared_) {
    declared_.emplace();
    for (const std::string& folder : header_folders_) read_names(folder, *declared_);
  }
  return declared_->contains(std::string(identifier));
}

bool Target::has_header(std::string_view header) const {
  return any_holds(header_folders_, header) || any_holds(header_folders_, fs::path("cccl") / header);
}

bool Target::has_library(std::string_view library) const {
  const std::string file = "lib" + std::string(library);
  return std::ranges::find(renamed_libraries_, library) != renamed_libraries_.end() ||
         any_holds(library_folders_, file + ".so") || any_holds(library_folders_, file + ".a") ||
         any_holds(library_folders_, "stubs/" + file + ".so");
}

}  // namespace cuferry::check
