// The steps that need no outside tool. They are commands like any other, so --dryrun's output can be replayed.
#include <fstream>

#include "driver/commands/commands.hpp"
#include "driver/steps/embed.hpp"
#include "driver/steps/make_rule.hpp"
#include "driver/steps/mend_ptx.hpp"
#include "driver/support/error.hpp"
#include "driver/support/held_object.hpp"
#include "driver/toolkit/maker.hpp"

namespace cuferry::driver {
namespace {

std::string read_part(const std::string& path, std::size_t offset, std::size_t size) {
  std::ifstream file(path, std::ios::binary);
  std::string part(size, '\0');
  if (!file.seekg(static_cast<std::streamoff>(offset)).read(part.data(), static_cast<std::streamsize>(size))) {
    throw Error("Could not read '" + path + "'");
  }
  return part;
}

}  // namespace

int step_command(const Home& home, Words words) {
  const auto is = [&](std::string_view name, std::size_t operands) {
    return words.size() > operands && words[0] == name;
  };
  if (is("embed", 3)) {  // OBJECT IMAGE OUTPUT
    write_file(words[3], embed_image(read_file(words[1]), read_file(words[2])));
  } else if (is("merge-rules", 4)) {  // OUTPUT TARGET STYLE RULE...
    Words rules;
    for (std::size_t i = 4; i < words.size(); ++i) {
      // A compiler writes none for a source that it does not preprocess.
      if (is_present(words[i])) rules.push_back(read_file(words[i]));
    }
    write_file(words[1], merge_rules(words[2], rules, words[3] == "with-empty-rules"));
  } else if (is("hold", 2)) {  // OBJECT ASSEMBLY
    write_file(words[2], holder_assembly(fs::absolute(words[1]), read_file(words[1])));
  } else if (is("extract", 4)) {  // FILE OFFSET SIZE OUTPUT
    write_file(words[4], read_part(words[1], std::stoull(words[2]), std::stoull(words[3])));
  } else if (is("record-merge", 2)) {  // OBJECT OUTPUT DIGEST...
    write_file(words[2], read_file(words[1]) + merge_record({words.begin() + 3, words.end()}));
  } else if (is("mend-ptx", 3)) {  // PTX TARGET OUTPUT
    write_file(words[3], mend_ptx(read_file(words[1]), words[2]));
  } else if (is("save-input", 1)) {  // OUTPUT
    write_file(words[1], read_file("-"));
  } else if (is("ship-toolkits", 0)) {
    ship_toolkits(home);
  } else {
    throw Error("Unknown step: " + display(words));
  }
  return 0;
}

}  // namespace cuferry::driver
