#include "driver/jit/hiprtc.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <map>

#include "abi/offload_bundle.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

class HipRtc {
 public:
  /// Before ROCm 5.3 it is a part of the runtime.
  explicit HipRtc(const fs::path& folder) {
    for (const char* name : {"libhiprtc.so", "libamdhip64.so"}) {
      for (const fs::path& file : folder_entries(folder)) {
        if (!file.filename().string().starts_with(name)) continue;
        library_ = dlopen(fs::canonical(file).c_str(), RTLD_LAZY);
        if (library_ && dlsym(library_, "hiprtcCompileProgram")) return;
      }
    }
    throw Error("The SDK has no hipRTC that can be loaded; install it, then source env.sh again");
  }

  template <class... Arguments>
  bool call(const std::string& name, Arguments... arguments) const {
    void* function = dlsym(library_, ("hiprtc" + name).c_str());
    return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

  std::string fetch(const std::string& part, void* program) const {
    std::size_t size = 0;
    std::string bytes(call("Get" + part + "Size", program, &size) ? size + 1 : 1, '\0');
    if (size) call("Get" + part, program, bytes.data());
    bytes.pop_back();
    return bytes;
  }

 private:
  void* library_ = nullptr;
};

}  // namespace

int compile_with_hiprtc(const fs::path& libraries, const std::string& input, const std::string& output,
                        const Words& flags) {
  // A later comgr would keep files in memory, where the overlay cannot lie over them.
  setenv("AMD_COMGR_USE_VFS", "0", 1);
  const HipRtc hiprtc(libraries);
  Words architectures;
  std::string source;
  std::vector<const char*> options;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (flag->starts_with("--offload-arch=")) {
      architectures.push_back(*flag);
    } else if (*flag == "-include" && flag + 1 != flags.end()) {
      // These must follow hipRTC's own header.
      source += "#include \"" + *++flag + "\"\n";
    } else {
      options.push_back(flag->c_str());
    }
  }
  source += "#include \"" + input + "\"\n";
  const Words expressions = split(read_file(input + ".expressions"), '\n');

  std::map<std::string, std::string> entries;
  std::string names;
  for (const std::string& architecture : architectures) {
    void* program = nullptr;
    if (!hiprtc.call("CreateProgram", &program, source.c_str(), "program.cu", 0, nullptr, nullptr))
      throw Error("hipRTC could not create a program");
    for (const std::string& expression : expressions) hiprtc.call("AddNameExpression", program, expression.c_str());
    options.push_back(architecture.c_str());
    const bool is_compiled = hiprtc.call("CompileProgram", program, static_cast<int>(options.size()), options.data());
    options.pop_back();
    const std::string log = hiprtc.fetch("ProgramLog", program);
    if (entries.empty() || !is_compiled) print_error(log.substr(0, log.find('\0')));
    if (!is_compiled) return 1;
    names.clear();
    for (const std::string& expression : expressions) {
      const char* lowered = nullptr;
      if (!hiprtc.call("GetLoweredName", program, expression.c_str(), &lowered))
        throw Error("hipRTC has no lowered name for '" + expression + "'");
      names.append(lowered) += '\n';
    }
    entries[amd::code_object_prefix + architecture.substr(architecture.find('=') + 1)] = hiprtc.fetch("Code", program);
  }
  constexpr std::size_t page = 4096;
  write_file(output, amd::offload_bundle({entries.begin(), entries.end()}, page));
  write_file(output + ".names", names);
  return 0;
}

}  // namespace cuferry::driver
