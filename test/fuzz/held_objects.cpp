// Fuzzes the search for held objects in an object or archive, which is named `a`.
#include "driver/support/error.hpp"
#include "driver/support/held_object.hpp"
#include "test/fuzz/fuzzer.hpp"

namespace cuferry::fuzz {

void try_input(std::string_view input) try {
  // So that a thin archive's members can only be this folder's files.
  if (input.starts_with("!<thin>\n")) {
    for (const std::string& line : driver::split(input, '\n')) {
      if (line.ends_with('/') && line.find('/') != line.size() - 1) return;
    }
  }
  for (const driver::HeldObject& object : driver::objects_held_in({saved("a", input)})) {
    check(object.file != "a" || (object.offset <= input.size() && object.size <= input.size() - object.offset));
  }
} catch (const driver::Error&) {
  return;
}

}  // namespace cuferry::fuzz
