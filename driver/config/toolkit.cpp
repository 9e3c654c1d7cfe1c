#include "driver/config/toolkit.hpp"

#include <nlohmann/json.hpp>

namespace cuferry::driver {
namespace {

constexpr int manifest_version = 1;

}  // namespace

Catalog Home::catalog(const Words& user_folders) const {
  std::vector<fs::path> folders(user_folders.begin(), user_folders.end());
  folders.push_back(data_folder());
  return Catalog(folders);
}

Toolkit Toolkit::load(const fs::path& root) {
  const JsonNode file = JsonNode::load(root / manifest_name, manifest_version);
  return {.root = root,
          .target = file["target"].required().text(),
          .architectures = file["architectures"].words(),
          .sdk = file["sdk"].text(),
          .compiler = file["compiler"].text(),
          .cuda_version = file["cuda-version"].version(),
          .capabilities = file["capabilities"].words(),
          .user_folders = file["path"].words()};
}

std::string Toolkit::manifest() const {
  const nlohmann::json file{{"version", manifest_version},    {"target", target},
                            {"architectures", architectures}, {"sdk", sdk},
                            {"compiler", compiler},           {"cuda-version", cuda_version},
                            {"capabilities", capabilities},   {"path", user_folders}};
  return file.dump(2) + "\n";
}

fs::path llvm_folder() { return CUFERRY_LLVM_BINDIR; }

Variables placeholder_values(const Home& home, const Toolkit& toolkit, const Toolchain& toolchain) {
  // `cuferry run` shows an SDK under a second name when it has to cover the first one's nvcc.
  const std::string uncovered = environment("CUFERRY_UNCOVERED_SDK");
  const bool is_covered = !uncovered.empty() && toolkit.sdk == "/usr/local/cuda";
  Variables values = toolchain.limits;
  values["sdk"] = is_covered ? uncovered : toolkit.sdk;
  values["toolkit"] = toolkit.root;
  values["private"] = home.private_folder();
  values["processor"] = toolchain.processor;
  values["llvm"] = llvm_folder();
  return values;
}

}  // namespace cuferry::driver
