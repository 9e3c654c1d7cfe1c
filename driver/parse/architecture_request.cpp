#include "driver/parse/architecture_request.hpp"

#include "driver/parse/quoting.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

bool is_keyword(const std::string& name) { return name == "native" || name == "all" || name == "all-major"; }

struct Name {
  /// "sm_", "compute_", "lto_" or nothing.
  std::string prefix;
  std::string bare;
  std::optional<Capability> capability;

  explicit Name(const std::string& text) : bare(text) {
    for (const std::string_view candidate : {"sm_", "compute_", "lto_"}) {
      if (!text.starts_with(candidate)) continue;
      prefix = candidate;
      bare = text.substr(prefix.size());
      capability = Capability::parse(bare);
    }
  }
  bool is_virtual() const { return prefix == "compute_"; }
};

void add_other(ArchitectureRequest& request, const Name& name) {
  // A number is NVIDIA's unless a toolchain file says otherwise, so it keeps its prefix for that lookup's error.
  const bool numeric = !name.bare.empty() && std::isdigit(static_cast<unsigned char>(name.bare[0]));
  add_once(request.other_names, numeric ? name.prefix + name.bare : name.bare);
}

bool can_make(Capability from, Capability to, bool is_ptx) {
  if (is_ptx || from.variant == 'a') return to == from;
  const bool needs_one_family = from.variant == 'f' || to.variant == 'f';
  return to.number >= from.number && (!needs_one_family || to.number / 10 == from.number / 10);
}

void add_codes(ArchitectureRequest& request, const std::string& architecture, const Words& codes) {
  const Name source(architecture);
  if (is_keyword(architecture) || (source.capability && source.prefix == "sm_")) {
    throw Error("Value of -arch option ('" + architecture + "') must be a virtual code architecture");
  }
  if (!source.capability) add_other(request, source);
  for (const std::string& text : codes) {
    const Name code(text);
    if (!code.capability) add_other(request, code);
    if (!code.capability || !source.capability) continue;
    const Capability from = *source.capability;
    Capability to = *code.capability;
    if (!can_make(from, to, code.is_virtual())) {
      throw Error(expand("Incompatible code generation requested: '{code}' cannot be made from '{arch}'",
                         {{"code", text}, {"arch", architecture}}));
    }
    // Whether machine code may use its family's features follows from the source, however it is spelled.
    if (to.variant != 'a') to.variant = from.variant;
    // Link-time IR stands for the machine code that the device link would make of it.
    add_once(request.images, {from, to, code.is_virtual()});
  }
}

/// Splits at the commas that are outside brackets and quotes.
Words specification_fields(const std::string& specification) {
  Words fields(1);
  bool grouped = false;
  for (const char c : specification) {
    if (c == '"' || c == '[' || c == ']') {
      grouped = c == '[' || (c == '"' && !grouped);
    } else if (c == ',' && !grouped) {
      fields.emplace_back();
    } else if (c != ' ') {
      fields.back() += c;
    }
  }
  std::erase(fields, "");
  return fields;
}

void add_specification(ArchitectureRequest& request, const std::string& specification) {
  std::string architecture;
  Words codes;
  for (const std::string& field : specification_fields(specification)) {
    const std::size_t equals = field.find('=');
    if (equals == std::string::npos) throw Error("'" + field + "' is not in 'keyword=value' format");
    const std::string keyword = field.substr(0, equals);
    if (keyword == "arch") {
      architecture = field.substr(equals + 1);
    } else if (keyword == "code") {
      append(codes, split(field.substr(equals + 1), ','));
    } else {
      throw Error("Keyword '" + keyword + "' is not defined for option 'generate-code'");
    }
  }
  if (architecture.empty() || codes.empty()) {
    throw Error("Option '--generate-code " + specification + "', missing " + (codes.empty() ? "code" : "arch"));
  }
  add_codes(request, architecture, codes);
}

void add_architecture(ArchitectureRequest& request, const std::string& architecture, const Words& codes) {
  const Name name(architecture);
  if (!codes.empty()) {
    add_codes(request, architecture, codes);
  } else if (is_keyword(architecture)) {
    request.keyword = architecture;
  } else if (!name.capability && name.prefix.empty()) {
    // Vendors' compilers take lists.
    for (const std::string& item : split(architecture, ',')) add_other(request, Name(item));
  } else if (!name.capability) {
    add_other(request, name);
  } else {
    for (const Image& image : machine_code_with_ptx(*name.capability)) {
      if (image.is_ptx || !name.is_virtual()) add_once(request.images, image);
    }
  }
}

}  // namespace

const std::vector<Capability>& all_capabilities() {
  static const std::vector<Capability> all = [] {
    std::vector<Capability> list;
    for (const int number : {20, 21, 30, 32, 35, 37, 50, 52,  53,  60,  61,  62,  70, 72,
                             75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121}) {
      list.push_back({number});
      if (number >= 90) list.push_back({number, 'a'});
      if (number >= 100) list.push_back({number, 'f'});
    }
    return list;
  }();
  return all;
}

std::optional<Capability> Capability::parse(std::string_view text) {
  const auto found = std::ranges::find(all_capabilities(), text, &Capability::text);
  return found == all_capabilities().end() ? std::nullopt : std::optional(*found);
}

std::vector<Image> machine_code_with_ptx(Capability capability) {
  std::vector<Image> images{{capability, capability, false}, {capability, capability, true}};
  if (capability.variant) images.push_back({{capability.number}, {capability.number}, true});
  return images;
}

ArchitectureRequest requested_architectures(const Invocation& invocation) {
  if (invocation.has("gpu-code") && !invocation.has("gpu-architecture")) {
    throw Error("Option '--gpu-code (-code)' needs '--gpu-architecture (-arch)' with a virtual architecture");
  }
  ArchitectureRequest request;
  // -E shows the first architecture's pass, and for nvcc that is -arch's, wherever it stands.
  for (const std::string& architecture : invocation.values("gpu-architecture")) {
    add_architecture(request, architecture, invocation.values("gpu-code"));
  }
  for (const std::string& specification : invocation.values("generate-code")) add_specification(request, specification);
  return request;
}

}  // namespace cuferry::driver
