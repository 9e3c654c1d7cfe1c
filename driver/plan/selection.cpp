#include "driver/plan/selection.hpp"

#include <set>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

constexpr Capability usual_default{75};

void add_all(std::vector<Image>& images, const std::vector<Image>& more) {
  for (const Image& image : more) add_once(images, image);
}

/// `names` are spelled sm_N or compute_N.
std::vector<Image> images_named(const Words& names) {
  std::vector<Image> images;
  for (const std::string& name : names) {
    const auto capability = Capability::parse(name.substr(name.find('_') + 1));
    if (!capability) continue;
    add_all(images, name.starts_with("sm_") ? machine_code_with_ptx(*capability)
                                            : std::vector<Image>{{*capability, *capability, true}});
  }
  return images;
}

std::vector<Image> all_images(const std::vector<Capability>& supported, bool major_only) {
  std::vector<Image> images;
  Capability newest_major = supported.front();
  for (const Capability capability : supported) {
    const bool is_major = capability.number % 10 == 0 || capability == supported.front();
    if (capability.variant || (major_only && !is_major)) continue;
    images.push_back({capability, capability, false});
    if (is_major) newest_major = capability;
  }
  images.push_back({newest_major, newest_major, true});
  return images;
}

class Selector {
 public:
  Selector(const Invocation& invocation, const Context& context)
      : invocation_(invocation), context_(context), request_(requested_architectures(invocation)) {}

  Selection select() {
    for (const std::string& name : request_.other_names) take_other(name);
    if (context_.toolchain.takes_cuda_architectures()) {
      select_cuda();
    } else {
      select_own();
    }
    return std::move(selection_);
  }

 private:
  void take_other(const std::string& name) {
    if (const std::string own = context_.toolchain.own_architecture(name); !own.empty()) {
      add_once(selection_.names, own);
    } else if (!contains(context_.foreign_architectures, name)) {
      Words known = context_.toolchain.architectures.names;
      for (const Capability capability : supported_) known.push_back("sm_" + capability.text());
      throw Error("Unsupported gpu architecture '" + name + "'" + suggestion(name, known));
    }
  }

  void select_own() {
    if (selection_.names.empty()) selection_.names = context_.toolkit.architectures;
    if (selection_.names.empty()) selection_.names = context_.toolchain.architectures.defaults;
    selection_.images = request_.images;
    const Capability fallback{std::min(usual_default.number, context_.toolchain.capability_of(selection_.names))};
    if (selection_.images.empty()) selection_.images = machine_code_with_ptx(fallback);
  }

  void select_cuda() {
    std::vector<Image> wanted;
    if (request_.keyword == "native") {
      for (const Image& image : images_named(context_.native_architectures)) {
        if (!image.is_ptx) add_once(wanted, image);
      }
      if (context_.native_architectures.empty()) {
        selection_.warnings.emplace_back("Cannot find valid GPU for '-arch=native', default arch is used");
      }
    } else if (!request_.keyword.empty()) {
      add_all(wanted, all_images(supported_, request_.keyword == "all-major"));
    }
    add_all(wanted, request_.images);
    if (wanted.empty()) wanted = images_named(context_.toolkit.architectures);
    if (wanted.empty()) wanted = machine_code_with_ptx(supported_.front());
    for (const Image& image : wanted) take_image(image);
    keep_images_of_phase();
  }

  /// -arch=sm_N asks for PTX too, and -arch=sm_90a for compute_90; the phases that write one image leave those out.
  void keep_images_of_phase() {
    std::vector<Image>& images = selection_.images;
    const Phase phase = invocation_.phase();
    std::string option;
    if (phase == Phase::ptx) {
      option = "--ptx (-ptx)";
      const Capability first = images.front().source;
      std::erase_if(images, [&](const Image& image) { return image.source.number == first.number; });
      images.push_back({first, first, true});
    } else if (invocation_.has("cubin") && (phase == Phase::cubin || phase == Phase::device_link)) {
      option = "--cubin (-cubin)";
      if (std::erase_if(images, [](const Image& image) { return image.is_ptx; }); images.empty()) {
        throw Error("Option '--cubin' is not allowed when compiling for a virtual compute architecture");
      }
    }
    if (!option.empty() && images.size() > 1) {
      throw Error("Option '" + option + "' is not allowed when compiling for multiple GPU architectures");
    }
  }

  void take_image(Image image) {
    const Capability oldest = supported_.front();
    if (image.source.number < oldest.number) {
      warn_of_raising(image.source, oldest);
      // The old machine code stood for a GPU of its day; PTX is what lets the program run on today's.
      if (image.code.number < oldest.number) {
        add_all(selection_.images,
                image.is_ptx ? std::vector<Image>{{oldest, oldest, true}} : machine_code_with_ptx(oldest));
        return;
      }
      image.source = oldest;
    }
    if (!contains(supported_, image.source) || !contains(supported_, image.code)) {
      throw Error("Unsupported gpu architecture '" + image.name() + "': CUDA " + context_.toolkit.cuda_version +
                  " does not know it");
    }
    add_once(selection_.images, image);
  }

  void warn_of_raising(Capability old, Capability oldest) {
    if (invocation_.has("Wno-deprecated-gpu-targets") || invocation_.has("disable-warnings")) return;
    add_once(selection_.warnings, "CUDA " + context_.toolkit.cuda_version + " no longer supports sm_" + old.text() +
                                      "; building sm_" + oldest.text() + " with PTX for newer GPUs instead");
  }

  const Invocation& invocation_;
  const Context& context_;
  const ArchitectureRequest request_;
  const std::vector<Capability> supported_ = supported_capabilities(context_.toolkit);
  Selection selection_;
};

}  // namespace

std::vector<Capability> Selection::sources() const {
  std::vector<Capability> sources;
  for (const Image& image : images) add_once(sources, image.source);
  return sources;
}

Capability Selection::source_for(int capability) const {
  std::vector<Capability> sorted = sources();
  std::ranges::sort(sorted);
  Capability chosen = sorted.front();
  for (const Capability source : sorted) {
    if (source.number <= capability) chosen = source;
  }
  return chosen;
}

std::string Selection::list_macro() const {
  std::set<int> numbers;
  for (const Image& image : images) numbers.insert(image.source.number * 10);
  Words list;
  for (const int number : numbers) list.push_back(std::to_string(number));
  return join(list, ",");
}

Selection select_architectures(const Invocation& invocation, const Context& context) {
  return Selector(invocation, context).select();
}

std::vector<Capability> supported_capabilities(const Toolkit& toolkit) {
  std::vector<Capability> supported;
  for (const Capability capability : all_capabilities()) {
    if (toolkit.capabilities.empty() ? capability >= usual_default
                                     : contains(toolkit.capabilities, capability.text())) {
      supported.push_back(capability);
    }
  }
  if (supported.empty()) throw Error("The toolkit at '" + toolkit.root.string() + "' lists no known architecture");
  return supported;
}

}  // namespace cuferry::driver
