// What a device link makes of the records in its inputs.
#include "driver/support/held_object.hpp"

#include <catch2/catch.hpp>

#include "driver/support/system.hpp"

using namespace cuferry::driver;

namespace {

std::vector<HeldObject> held_in(const std::string& content) {
  const TemporaryFolder folder;
  write_file(folder.path() / "a", content);
  write_file(folder.path() / "b", "cuferry held object 1 holds 0b 1\nb");
  return objects_held_in({folder.path() / "a"});
}

}  // namespace

TEST_CASE("a held object of another version, or cut short, is refused") {
  CHECK(held_in("cuferry held object 1 holds 0a 3\nabc").at(0).offset == 33);
  CHECK_THROWS_WITH(held_in("cuferry held object 2 holds 0a 3\nabc"), Catch::Contains("another version"));
  CHECK_THROWS_WITH(held_in("cuferry held object 2 of another layout\n"), Catch::Contains("another version"));
  CHECK_THROWS_WITH(held_in("cuferry held object 1 holds 0a 4\nabc"), Catch::Contains("cut short"));
}

TEST_CASE("a thin archive that lists itself is read once") {
  const std::vector<HeldObject> held = held_in("!<thin>\n//              \na/\n./a/\nb/\n");
  REQUIRE(held.size() == 1);
  CHECK(held[0].digest == "0b");
}
