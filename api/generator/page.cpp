// The page that lists what is implemented.
#include <algorithm>
#include <set>

#include "api/generator/outputs.hpp"

namespace cuferry::api {
namespace {

constexpr char introduction[] = R"(# The API of each target

The build writes this page from [the table of the API](../internals/api-table.md). It lists the functions that work on
the targets whose headers are cuferry's own; the others have what their SDK has. Every other function of these libraries
is declared and exported too. It returns the library's not-supported status, and standard error names it once.

A listed function may refuse some arguments: see [the runtime](runtime.md) and [the libraries](libraries.md).
Braces stand for one function with each letter, and a cuBLAS routine's `_64` form goes with it. `amd-hipcc` and `hygon`
have the libraries of `amd`, and [HIP's runtime under CUDA's names](vendors.md). [Device code](device-library.md),
[NVTX](libraries.md#nvtx-and-the-profiler-api) and [absent libraries](libraries.md#absent-libraries) are described apart.

| library | declared | work on `cpu` | work on `amd` | opens as |
|---|---|---|---|---|
)";

using Functions = std::vector<const Function*>;

std::string listing(const std::string& heading, const Functions& functions, bool (*is_listed)(const Function&)) {
  std::set<std::string> names;
  for (const Function* function : functions) {
    if (is_listed(*function)) names.insert(function->family);
  }
  if (names.empty()) return "";
  constexpr std::size_t width = 120;
  Words lines{""};
  for (const std::string& name : names) {
    if (lines.back().size() + name.size() >= width) lines.emplace_back();
    lines.back().append(lines.back().empty() ? "" : " ").append(name);
  }
  return concatenate({"\n", heading, "\n\n```\n", join(lines, "\n"), "\n```\n"});
}

}  // namespace

std::string make_page(const Table& table) {
  std::string summary = introduction, sections;
  for (const Library& library : table.libraries) {
    Functions functions = library.functions();
    std::erase_if(functions, [](const Function* f) { return f->is_hidden || f->name.starts_with("__"); });
    summary += concatenate({"| ", library.title, " | ", std::to_string(functions.size()), " | ",
                            std::to_string(std::ranges::count_if(functions, &Function::on_cpu)), " | ",
                            std::to_string(std::ranges::count_if(functions, &Function::on_gpu)), " | `",
                            join(library.sonames, "`, `"), "` |\n"});
    const std::string lists = concatenate(
        {listing("On `cpu` and `amd`:", functions, [](const Function& f) { return f.on_cpu && f.on_gpu; }),
         listing("On `cpu` alone:", functions, [](const Function& f) { return f.on_cpu && !f.on_gpu; }),
         listing("On `amd` alone:", functions, [](const Function& f) { return !f.on_cpu && f.on_gpu; }),
         listing("On `amd-hipcc` and `hygon`:", functions, [](const Function& f) { return f.over_hipcc; })});
    if (!lists.empty()) sections += concatenate({"\n## ", library.title, "\n", lists});
  }
  return summary + sections;
}

}  // namespace cuferry::api
