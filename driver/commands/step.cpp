// The steps that need no outside tool. They are commands like any other, so --dryrun's output can be replayed.
#include <fstream>

#include "driver/commands/commands.hpp"
#include "driver/jit/hiprtc.hpp"
#include "driver/steps/coverage_notes.hpp"
#include "driver/steps/embed.hpp"
#include "driver/steps/fingerprint.hpp"
#include "driver/steps/make_rule.hpp"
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

/// A compiler writes none for a source that it does not preprocess, or fails to.
Words read_rules(Words files) {
  for (std::string& file : files) file = is_present(file) ? read_file(file) : "";
  return files;
}

}  // namespace

int step_command(const Home& home, Words words) {
  const auto is = [&](std::string_view name, std::size_t operands) {
    return words.size() > operands && words[0] == name;
  };
  if (is("pass", 5)) return run_pass(home, PassCommand::from_operands({words.begin() + 1, words.end()}));
  if (is("hiprtc", 3)) {  // LIBRARIES INPUT OUTPUT FLAG...
    return compile_with_hiprtc(words[1], words[2], words[3], {words.begin() + 4, words.end()});
  }
  if (is("device-ir", 3)) {  // TARGET OUTPUT NVCC-ARGUMENT...
    write_device_ir(home, words[1], words[2], {words.begin() + 3, words.end()});
  }
  if (is("embed", 3)) {  // OBJECT IMAGE OUTPUT
    write_file(words[3], embed_image(read_file(words[1]), read_file(words[2])));
  } else if (is("merge-rules", 4)) {  // OUTPUT TARGET STYLE RULE...
    write_file(words[1],
               merge_rules(words[2], read_rules({words.begin() + 4, words.end()}), words[3] == "with-empty-rules"));
  } else if (is("fingerprint", 4)) {  // TEXT OUTPUT SETTINGS TOOL... -- RULE...
    const auto divider = std::find(words.begin() + 4, words.end() - 1, "--");
    write_file(words[2],
               add_fingerprint(read_file(words[1]), words[3], {words.begin() + 4, divider},
                               read_rules({divider + 1, words.end()}), home.private_folder() / "ccache-notice.h"));
  } else if (is("hold", 2)) {  // OBJECT ASSEMBLY
    write_file(words[2], holder_assembly(fs::absolute(words[1]), read_file(words[1])));
  } else if (is("extract", 4)) {  // FILE OFFSET SIZE OUTPUT
    write_file(words[4], read_part(words[1], std::stoull(words[2]), std::stoull(words[3])));
  } else if (is("record-merge", 2)) {  // OBJECT OUTPUT DIGEST...
    write_file(words[2], read_file(words[1]) + merge_record({words.begin() + 3, words.end()}));
  } else if (is("coverage-notes", 3)) {  // NOTES GCC-VERSION OUTPUT
    // clang writes none for a file without functions.
    if (!is_present(words[1])) return 0;
    write_file(words[3], convert_coverage_notes(read_file(words[1]), std::stoi(words[2]), fs::current_path()));
  } else if (is("save-input", 1)) {  // OUTPUT
    write_file(words[1], read_file("-"));
  } else if (is("jit", 1)) {  // TOOLKIT
    serve_jit_request(home, words[1]);
  } else if (is("list-targets", 0)) {
    print(join(home.catalog(Catalog::user_folders()).names("toolchains"), "\n") + "\n");
  } else if (is("ship-toolkits", 0)) {
    ship_toolkits(home);
  } else {
    throw Error("Unknown step: " + display(words));
  }
  return 0;
}

}  // namespace cuferry::driver
