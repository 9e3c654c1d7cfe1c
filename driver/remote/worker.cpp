// cuferry-worker -c JOB -o OUTPUT: the "compiler" that distcc's workers run. It shows clang the job's files under
// the paths that they had, and fails if clang read any other.
#include <nlohmann/json.hpp>

#include "driver/config/toolkit.hpp"
#include "driver/remote/job.hpp"
#include "driver/run/process.hpp"
#include "driver/steps/make_rule.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

/// The job's files, below a folder that stands for the other machine's root.
class Replica {
 public:
  explicit Replica(const Job& job) : job_(job) {
    fs::create_directories(place_of("."));
    for (const auto& [path, real_path] : job.files) add(path, real_path);
  }

  /// Relative paths work once this is the working folder; absolute ones need the overlay.
  fs::path working_folder() const { return place_of("."); }
  fs::path spare_file(const std::string& name) const { return scratch_.path() / name; }
  std::string overlay() const {
    return nlohmann::json{{"version", 0}, {"use-external-names", false}, {"roots", mappings_}}.dump();
  }

 private:
  fs::path place_of(const std::string& path) const {
    const fs::path below = (fs::path(job_.working_folder) / path).relative_path();
    if (below.lexically_normal().string().starts_with("..")) throw Error("'" + path + "' leads above the root");
    return scratch_.path() / "root" / below;
  }

  void add(const std::string& path, const std::string& real_path) {
    const std::string& content = job_.contents.at(real_path);
    const fs::path place = place_of(path);
    // One at a time, since the path may pass through a folder and come back.
    fs::path folder;
    for (const fs::path& name : place.parent_path()) fs::create_directory(folder /= name);
    if (is_present(place)) {
      if (read_file(place) != content) throw Error("'" + path + "' differs from another file of the same path");
    } else if (const auto same = originals_.find(real_path); same != originals_.end()) {
      // `#pragma once` knows a file by its inode.
      fs::create_hard_link(same->second, place);
    } else {
      write_file(place, content);
    }
    originals_.try_emplace(real_path, place);
    if (path.starts_with('/')) {
      mappings_.push_back(
          {{"type", "file"}, {"name", fs::path(path).lexically_normal()}, {"external-contents", place}});
    }
  }

  const Job& job_;
  TemporaryFolder scratch_;
  Variables originals_;
  nlohmann::json mappings_ = nlohmann::json::array();
};

int work(const std::string& input, const std::string& output) {
  const Job job = Job::unpack(read_file(input));
  const Home home = Home::of_this_program();
  if (job.command.at(0) != llvm_folder() / "clang++" ||
      job.software != software_digest(job.command, home.private_folder())) {
    throw Error("This machine does not have the sender's cuferry, clang and CUDA toolkit at the same paths");
  }
  const HeldSignals signals;
  const Replica replica(job);
  const std::string overlay = replica.spare_file("overlay.json");
  const std::string rule = replica.spare_file("read.d");
  const std::string result = replica.spare_file("result");
  const fs::path destination = fs::absolute(output);
  write_file(overlay, replica.overlay());
  fs::current_path(replica.working_folder());
  const Words surroundings{"-ivfsoverlay", overlay, "-sys-header-deps", "-dependency-file", rule, "-MT", "o",
                           "-o",           result};
  const Captured compiled = capture(job.command + surroundings, ProcessGroup::ours);
  print(compiled.output);
  print_error(compiled.errors);
  if (!compiled.succeeded) return 1;
  for (const std::string& file : files_in_rule(read_file(rule))) {
    if (!job.files.contains(file)) throw Error("clang read '" + file + "', which the sender's did not");
  }
  write_file(destination, read_file(result));
  return 0;
}

}  // namespace
}  // namespace cuferry::driver

int main(int count, char** arguments) {
  using namespace cuferry::driver;
  try {
    const Words words(arguments + 1, arguments + count);
    if (words.size() != 4 || words[0] != "-c" || words[2] != "-o") {
      throw Error("usage: cuferry-worker -c JOB -o OUTPUT. nvcc runs it through CUFERRY_LAUNCHER.");
    }
    return work(words[1], words[3]);
  } catch (const std::exception& error) {
    print_error("cuferry-worker: " + std::string(error.what()) + "\n");
    return 1;
  }
}
