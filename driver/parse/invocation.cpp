#include "driver/parse/invocation.hpp"

namespace cuferry::driver {

const Argument* Invocation::find(OptionName name) const {
  const auto found = std::ranges::find(arguments, name.option, &Argument::option);
  return found == arguments.end() ? nullptr : &*found;
}

std::string Invocation::value(OptionName name, const std::string& otherwise) const {
  const Argument* argument = find(name);
  return argument ? argument->values.front() : otherwise;
}

Words Invocation::values(OptionName name) const {
  Words all;
  for (const Argument& argument : arguments) {
    if (argument.option == name.option) append(all, argument.values);
  }
  return all;
}

Phase Invocation::phase() const {
  if (has("generate-dependencies") || has("generate-nonsystem-dependencies")) return Phase::dependencies;
  if (has("preprocess")) return Phase::preprocess;
  if (has("ptx")) return Phase::ptx;
  // With -dlink, these two choose the form of the linked code.
  if (has("cubin") && !has("device-link")) return Phase::cubin;
  if (has("fatbin") && !has("device-link")) return Phase::fatbin;
  if (has("compile")) return Phase::compile;
  if (has("device-link")) return Phase::device_link;
  return has("lib") ? Phase::library : Phase::link;
}

bool Invocation::writes_dependencies() const {
  return has("generate-dependencies-with-compile") || has("generate-nonsystem-dependencies-with-compile");
}

}  // namespace cuferry::driver
