// What is made from the table.
#pragma once

#include "api/generator/table.hpp"

namespace cuferry::api {

/// The text of each file, by its path.
using Files = std::map<fs::path, std::string>;

inline constexpr char banner[] = "/* Written by cuferry's build, from its table of CUDA's API. */\n";

/// The headers that programs include: in `include`, or for an optional library in `NAME/include`.
Files make_headers(const Table& table);
/// The entry points and stubs, and the linker's lists of symbols.
Files make_symbols(const Table& table);
/// The names that `cuferry check` must not take for present: over HIP's headers, or on `cpu` and `amd`.
std::string make_stub_list(const Table& table, bool over_hipcc);
/// The headers that give CUDA's names a vendor's meaning. docs/internals/architecture.md describes the file of rules.
Files make_vendor_names(const Table& table, const fs::path& rules);
/// docs/reference/api.md
std::string make_page(const Table& table);

}  // namespace cuferry::api
