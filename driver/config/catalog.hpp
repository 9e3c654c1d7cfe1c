// Where toolchain files and flag maps are: in the folders of CUFERRY_PATH, then among the shipped ones.
#pragma once

#include "driver/config/json_node.hpp"

namespace cuferry::driver {

class Catalog {
 public:
  /// Each folder may have toolchains/ and flagmaps/. An earlier one hides a later one's file of the same name.
  explicit Catalog(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  /// The absolute folders of CUFERRY_PATH. A relative one would make the current folder a source of configuration.
  static Words user_folders();

  /// `kind` is "toolchains" or "flagmaps".
  Words names(const std::string& kind) const;
  /// The named file, then the one that it extends, and so on. A file may extend the one that it hides.
  std::vector<JsonNode> lineage(const std::string& kind, const std::string& name) const;

 private:
  std::vector<fs::path> folders_;
};

}  // namespace cuferry::driver
