// The table of CUDA's API, as read from api/*.api. docs/internals/api-table.md describes the rows.
#pragma once

#include <map>

#include "api/generator/text.hpp"

namespace cuferry::api {

struct Parameter {
  std::string type, name, fallback;
};

/// One function. A row of a family gives several.
struct Function {
  std::string name;      // as programs write it: cuMemAlloc, or cuMemAlloc_v1 for a first version
  std::string declared;  // after the header's macros: cuMemAlloc_v2, cuMemAlloc_v1
  std::string symbol;    // in NVIDIA's library: cuMemAlloc_v2, cuMemAlloc
  std::string family;    // the row's name, with its braces
  std::string result;
  std::vector<Parameter> parameters;
  bool on_cpu = false, on_gpu = false, over_hipcc = false;
  bool is_hidden = false, is_local = false, names_typedef = false;
  std::string same_as;  // the name of the function that does its work
  std::string twin;     // _ptsz or _ptds, if there is a form for per-thread streams
  int since = 0, twin_since = 0;
  std::string via, element = "float", data_type = "CUDA_R_32F", index = "int";

  /// Without a version: the name that cuGetProcAddress takes.
  std::string base() const;
  std::string parameter_list(bool with_defaults = false) const;
  std::string argument_list() const;
};

struct Item {
  enum Kind { text, function, versions, pointers } kind;
  std::string content;  // C, or the name of the header whose functions are meant
  Function described;
};

struct Header {
  std::string name, guard;
  std::vector<Item> items;

  std::vector<const Function*> functions() const;
};

using Enumerators = std::vector<std::pair<std::string, long long>>;

struct Library {
  std::string name, title, status_type, refusal;
  Words sonames;
  /// Further symbols for each function, in which NAME stands for its own.
  Words aliases;
  /// Only the toolkits of GPUs whose SDK has what it needs show it.
  bool is_optional = false;
  std::vector<Header> headers;
  std::map<std::string, Enumerators> lists;  // by the file that gets them

  /// The runtime API and the driver API are one body of code, whose copies in a process serve each other.
  bool is_runtime() const { return name == "cudart" || name == "cuda"; }
  std::vector<const Function*> functions() const;
  long long value_of(const std::string& enumerator) const;
};

struct Table {
  std::vector<Library> libraries;

  const Header& header(const std::string& name) const;
};

Table read_table(const fs::path& folder);

}  // namespace cuferry::api
