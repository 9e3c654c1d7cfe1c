// The compiler gives each managed variable whole pages, so that a file can be mapped over them in every instance.
#include "runtime/cpu/managed_image.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "runtime/cpu/image.hpp"
#include "runtime/cpu/session.hpp"
#include "runtime/cpu/shared_pages.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

std::span<char> pages_of(const Variable& variable) {
  return {static_cast<char*>(variable.address), round_up(variable.size, getpagesize())};
}

class FurtherInstance final : public Image {
 public:
  explicit FurtherInstance(std::shared_ptr<const Image> image) : image_(std::move(image)) {}

  std::shared_ptr<const Kernel> find_kernel(std::string_view name) const override { return image_->find_kernel(name); }
  std::vector<std::string> kernel_names() const override { return image_->kernel_names(); }
  std::vector<Variable> variables() const override {
    auto own = image_->variables();
    std::erase_if(own, [](const Variable& variable) { return variable.managed; });
    return own;
  }

 private:
  std::shared_ptr<const Image> image_;
};

class FirstInstance final : public Image {
 public:
  explicit FirstInstance(const ImageSource& source) : source_(source), image_(load_host_image(source)) {
    for (const Variable& variable : image_->variables()) {
      if (!variable.managed || variable.size == 0) continue;
      can_share_ &= variable.has_own_pages;
      if (!variable.has_own_pages) continue;
      const std::size_t offset = offsets_[variable.name] = file_.size();
      file_.grow(offset + pages_of(variable).size());
      move_into_file(pages_of(variable), file_, offset);
    }
  }

  std::shared_ptr<const Kernel> find_kernel(std::string_view name) const override { return image_->find_kernel(name); }
  std::vector<std::string> kernel_names() const override { return image_->kernel_names(); }
  std::vector<Variable> variables() const override { return image_->variables(); }

  std::shared_ptr<const Image> instance_for(Session& session) const override {
    if (static_cast<HostSession&>(session).device().ordinal == 0) return shared_from_this();
    if (!can_share_) {
      fail(cudaErrorNotSupported,
           "code with __managed__ variables runs only on device 0 if it is sanitized, or from an older cuferry");
    }
    const auto instance = load_host_image(source_);
    for (const Variable& variable : instance->variables()) {
      if (const auto found = offsets_.find(variable.name); found != offsets_.end())
        file_.map_over(variable.address, found->second, pages_of(variable).size(), PROT_READ | PROT_WRITE);
    }
    return std::make_shared<FurtherInstance>(instance);
  }

 private:
  ImageSource source_;
  std::shared_ptr<const Image> image_;
  MemoryFile file_{0};
  std::map<std::string, std::size_t> offsets_;
  bool can_share_ = true;
};

}  // namespace

std::shared_ptr<const Image> load_managed_image(const ImageSource& source) {
  return std::make_shared<FirstInstance>(source);
}

}  // namespace cuferry::runtime
