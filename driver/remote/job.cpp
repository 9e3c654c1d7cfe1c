#include "driver/remote/job.hpp"

#include <nlohmann/json.hpp>

#include "driver/support/checksum.hpp"
#include "driver/support/error.hpp"
#include "driver/support/system.hpp"

namespace cuferry::driver {
namespace {

/// Both ends are one build of cuferry, and a job is never stored, so this has no version but `software`.
constexpr std::string_view heading = "cuferry job\n";

}  // namespace

std::string Job::pack() const {
  std::string bytes(heading);
  // Unlike JSON's text, this form takes strings that are not UTF-8.
  nlohmann::json::to_cbor(nlohmann::json::array({command, software, working_folder, files, contents}), bytes);
  return bytes;
}

Job Job::unpack(std::string_view bytes) {
  if (!bytes.starts_with(heading)) throw Error("The input is not a job that cuferry's nvcc made");
  const auto parts = nlohmann::json::from_cbor(bytes.substr(heading.size()));
  return {parts.at(0), parts.at(1), parts.at(2), parts.at(3), parts.at(4)};
}

std::string software_digest(const Words& command, const std::string& private_folder) {
  Words files{command.at(0)};
  for (const fs::path& file : folder_entries(private_folder)) {
    if (file.extension() == ".so") files.push_back(file);
  }
  for (std::size_t i = 1; i < command.size(); ++i) {
    if (command[i - 1] == "-mlink-builtin-bitcode") files.push_back(command[i]);
  }
  Words facts{CUFERRY_VERSION};
  for (const std::string& file : files) append(facts, {file, file_checksum(file)});
  return checksum(facts);
}

}  // namespace cuferry::driver
