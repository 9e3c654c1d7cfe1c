// Reads the words of a variable's declaration.
#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

constexpr int most_specifiers = 32;

Storage declared_storage(const Token& name) {
  Storage storage{.declaration = &name};
  const bool is_parameter = enclosing_bracket(name) != nullptr;
  const Token* word = &name - 1;
  for (int steps = 0; steps < most_specifiers && !word->is_any({";", "(", "{", "}"}); ++steps) {
    if (is_parameter && word->is(",")) break;
    storage.is_shared |= word->is("__shared__");
    storage.is_volatile |= word->is("volatile");
    word = word->partner() - 1;
  }
  return storage;
}

const Write* declaration_of(const Token& name, const Scope& scope) {
  const std::span<const Write> writes = scope.writes(name.text);
  if (writes.empty()) return scope.definition(name);
  return writes.front().kind == Write::Kind::declaration ? &writes.front() : nullptr;
}

}  // namespace

Storage storage_of(const Token& name, const Scope& scope) {
  const Write* declaration = declaration_of(name, scope);
  if (!declaration) return {};
  Storage storage = declared_storage(*declaration->name);
  if (!declaration->name[-1].is_any({"*", "__restrict__", "const"})) return storage;
  // A pointer is shared if it points into something that is.
  for (const Token& token : declaration->value) {
    const Write* source = token.is_name() ? declaration_of(token, scope) : nullptr;
    storage.is_shared |=
        token.text.starts_with("SharedMemory") || (source && declared_storage(*source->name).is_shared);
  }
  return storage;
}

}  // namespace cuferry::check
