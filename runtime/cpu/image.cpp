// A module is written to a file in memory and given to the dynamic loader, so that its symbols stay apart from the
// host's, and debuggers and sanitizers can read it.
#include "runtime/cpu/image.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "runtime/cpu/execution/execution.hpp"
#include "runtime/cpu/execution/processor.hpp"
#include "runtime/cpu/module_file.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

// Another process must be able to open the path, and /proc may belong to another namespace than getpid().
std::string path_of(int descriptor) {
  char process[32] = {};
  const bool known = readlink("/proc/self", process, sizeof process - 1) > 0;
  return std::string("/proc/") + (known ? process : "self") + "/fd/" + std::to_string(descriptor);
}

class SharedObject {
 public:
  SharedObject() = default;
  SharedObject(const SharedObject&) = delete;
  ~SharedObject() {
    if (handle_) dlclose(handle_);
    if (file_ >= 0) close(file_);
  }

  const cpu::Module& open(std::string_view bytes, const std::string& origin) {
    const auto expect = [&](bool done) {
      if (!done) fail(cudaErrorOperatingSystem, "cannot load " + origin + ": " + std::strerror(errno));
    };
    file_ = memfd_create("cuferry-module", MFD_CLOEXEC);
    expect(file_ >= 0);
    while (!bytes.empty()) {
      const ssize_t written = write(file_, bytes.data(), bytes.size());
      expect(written > 0);
      bytes.remove_prefix(written);
    }
    // The loader knows a library by its path, and a program that closes files it does not own frees ours for reuse.
    while (void* earlier = dlopen(path_of(file_).c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      dlclose(earlier);
      close(std::exchange(file_, fcntl(file_, F_DUPFD_CLOEXEC, file_ + 1)));
      expect(file_ >= 0);
    }
    handle_ = dlopen(path_of(file_).c_str(), RTLD_NOW | RTLD_LOCAL);
    void* descriptor = handle_ ? dlsym(handle_, cpu::module_symbol) : nullptr;
    if (!descriptor) fail(cudaErrorSharedObjectInitFailed, "cannot load " + origin + ": " + dlerror());
    return *static_cast<const cpu::Module*>(descriptor);
  }

 private:
  int file_ = -1;
  void* handle_ = nullptr;
};

// Unloading takes the loader's lock, whose holder may be in a destructor that waits for us. An image can die on any
// thread and under any lock, so its object is closed by the next load, which holds none.
class RetiredObjects {
 public:
  void add(std::unique_ptr<SharedObject> object) {
    const std::lock_guard lock(mutex_);
    objects_.push_back(std::move(object));
  }

  void close_all() {
    std::vector<std::unique_ptr<SharedObject>> closing;
    const std::lock_guard lock(mutex_);
    closing.swap(objects_);
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<SharedObject>> objects_;
};

class HostImage final : public Image {
 public:
  HostImage(std::string_view bytes, const std::string& origin) : module_(object_->open(bytes, origin)) {
    for (const cpu::Kernel* kernel : std::span(module_.kernels, module_.kernel_count))
      kernels_.emplace(kernel->name, kernel);
  }
  ~HostImage() override { immortal<RetiredObjects>().add(std::move(object_)); }

  std::string why_unusable() const { return cpu::why_unusable(module_); }

  std::vector<std::string> kernel_names() const override {
    std::vector<std::string> names;
    names.reserve(kernels_.size());
    for (const auto& [name, kernel] : kernels_) names.emplace_back(name);
    return names;
  }

  std::shared_ptr<const Kernel> find_kernel(std::string_view name) const override {
    const auto found = kernels_.find(name);
    if (found == kernels_.end()) return nullptr;
    const cpu::Kernel& entry = *found->second;
    auto kernel = std::make_shared<Kernel>();
    kernel->image = shared_from_this();
    kernel->entry = &entry;
    kernel->name = name;
    for (const auto [offset, size] : std::span(entry.parameters, entry.parameter_count))
      kernel->parameters.push_back({offset, size});
    kernel->parameter_bytes = entry.parameter_bytes;
    kernel->local_bytes = entry.local_bytes;
    kernel->architecture = entry.cuda_arch;
    kernel->bounds = bounds_of(entry);
    return kernel;
  }

  std::vector<Variable> variables() const override {
    std::vector<Variable> found;
    for (const cpu::Variable& variable : std::span(module_.variables, module_.variable_count)) {
      found.push_back({variable.name, variable.address, variable.size, variable.space == cpu::Space::constant,
                       variable.managed != 0, variable.managed >= static_cast<unsigned>(getpagesize())});
    }
    return found;
  }

 private:
  std::unique_ptr<SharedObject> object_ = std::make_unique<SharedObject>();
  const cpu::Module& module_;
  std::unordered_map<std::string_view, const cpu::Kernel*> kernels_;
};

}  // namespace

std::shared_ptr<const Image> load_host_image(const ImageSource& source) {
  // Modules name no libraries, and a program written in C may have loaded none of these.
  for (const char* library : {"libm.so.6", "libgcc_s.so.1"}) dlopen(library, RTLD_LAZY | RTLD_GLOBAL);
  immortal<RetiredObjects>().close_all();
  try {
    const ModuleFile file(source);
    std::string reason;
    if (!file.bytes().empty()) {
      auto image = std::make_shared<HostImage>(file.bytes(), source.origin);
      reason = image->why_unusable();
      if (reason.empty()) return image;
      reason = "cannot run, as " + reason;
      if (file.ir().empty()) throw Refusal{cudaErrorNoKernelImageForDevice, reason};
    }
    auto image =
        std::make_shared<HostImage>(compile_ir(file.ir(), source, cpu::own_architecture(), reason), source.origin);
    if (reason = image->why_unusable(); reason.empty()) return image;
    throw Refusal{cudaErrorNoKernelImageForDevice, "cannot run, as " + reason};
  } catch (const Refusal& refusal) {
    refuse(source, refusal);
  }
}

KernelBounds bounds_of(const cpu::Kernel& kernel) {
  const auto& cluster = kernel.cluster_size;
  return {
      kernel.static_shared_bytes, kernel.launch_bound, kernel.default_bound != 0, {cluster[0], cluster[1], cluster[2]}};
}

}  // namespace cuferry::runtime
