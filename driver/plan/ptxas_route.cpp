// For NVIDIA's GPUs: clang writes PTX, and the installed toolkit's ptxas, fatbinary and nvlink do the rest.
// Objects have nvcc's own format, so the two compilers' objects link together.
#include "driver/plan/clang_route.hpp"

namespace cuferry::driver {
namespace {

constexpr int device_error_status = 255;

/// The newest PTX that both this toolkit's ptxas and LLVM know.
int ptx_version(const Toolkit& toolkit) {
  const int major = std::stoi(toolkit.version_part(0));
  const int minor = std::stoi(toolkit.version_part(1));
  if (major >= 13) return 90;
  // CUDA 12.6 brought no new PTX.
  return (major - 4) * 10 + (major == 12 && minor >= 6 ? minor - 1 : minor);
}

std::string c_string(const std::string& path) { return '"' + path + '"'; }

class PtxasRoute final : public ClangRoute {
 public:
  explicit PtxasRoute(Draft& draft) : ClangRoute(draft) {}

  StepId device_link(const Products& inputs, const std::string& output, Phase form) override {
    const std::string prefix = draft_.new_prefix("a_dlink");
    const std::string registrations = prefix + ".reg.c";
    const std::vector<Capability> codes = linked_architectures();
    if (form == Phase::cubin) return nvlink(inputs, codes.front(), {}, output);
    Products images;
    for (const Capability code : codes) {
      const std::string cubin = prefix + ".sm_" + code.text() + ".cubin";
      // Every architecture would write the same list.
      const Words extra = images.paths.empty() ? Words{"--register-link-binaries=" + registrations} : Words{};
      images.add(image_flag({code, code, false}, cubin), {nvlink(inputs, code, extra, cubin)});
    }
    if (form == Phase::fatbin) return fatbinary({"-link", "--create=" + output}, images);
    const std::string embedded = prefix + ".fatbin.c";
    const StepId packaged = fatbinary({"-link", "--embedded-fatbin=" + embedded}, images);
    // Two shared libraries may hold the same object. Each must call its own registration, or none of one's kernels run.
    const Words compile{draft_.context.host_compiler, "-c", "-x", "c++", "-fPIC",
                        "-fvisibility=protected",     "-w", "-I."};
    const Words command = compile + Words{"-DFATBINFILE=" + c_string(embedded),
                                          "-DREGISTERLINKBINARYFILE=" + c_string(registrations),
                                          "-D__NV_EXTRA_INITIALIZATION=",
                                          "-D__NV_EXTRA_FINALIZATION=",
                                          "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__",
                                          tool("crt/link.stub"),
                                          "-o",
                                          output};
    return draft_.plan.add({"registration", command + draft_.include_flags(), {packaged}});
  }

 private:
  std::vector<Capability> pass_architectures() const override { return draft_.selection.sources(); }

  Words route_flags() const override {
    return {"--cuda-feature=+ptx" + std::to_string(ptx_version(draft_.context.toolkit))};
  }

  StepId device_code(Unit& unit, Phase form, const std::string& output) override {
    const Image& first = draft_.selection.images.front();
    if (form == Phase::ptx) return ptx(unit, first.source, output).after.front();
    if (form == Phase::cubin) return ptxas(ptx(unit, first.source, unit.prefix + ".ptx"), first, {"-o", output});
    Products images;
    const std::vector<Capability> sources = pass_architectures();
    for (const Capability source : sources) {
      const std::string prefix = unit.prefix + (sources.size() == 1 ? "" : ".compute_" + source.text());
      add_images(images, ptx(unit, source, prefix + ".ptx"), source, prefix);
    }
    Words flags{"--create=" + output};
    // The GPU's driver reads these when it compiles the PTX, so -maxrregcount and its like hold there too.
    if (const Words options = draft_.translation["assemble"]; !options.empty())
      flags.push_back("--cmdline=" + join(options, " ") + " ");
    return fatbinary(flags + draft_.translation["package"], images);
  }

  void add_images(Products& images, const Product& ptx, Capability source, const std::string& prefix) {
    const std::vector<Image>& wanted = draft_.selection.images;
    for (const Image& image : wanted) {
      if (image.source != source) continue;
      if (!image.is_ptx) {
        const std::string cubin = prefix + "." + image.name() + ".cubin";
        images.add(image_flag(image, cubin), {ptxas(ptx, image, {"-o", cubin})});
        continue;
      }
      // PTX that nothing assembles is still checked, or its errors would wait until the program runs.
      const bool assembled =
          std::ranges::any_of(wanted, [&](const Image& other) { return other.source == source && !other.is_ptx; });
      images.add(image_flag(image, ptx.path), assembled ? ptx.after : StepIds{ptxas(ptx, image, {})});
    }
  }

  Product ptx(Unit& unit, Capability source, const std::string& output) {
    if (unit.input.kind == Input::Kind::ptx) return unit.text;
    const std::string raw = unit.prefix + ".compute_" + source.text() + ".s";
    const StepId pass = device_pass(unit, source, register_flags() + Words{"-S", "-o", raw});
    const Words command{draft_.context.home.private_folder() / "cuferry-fix-ptx", raw, "sm_" + source.text(), "-o",
                        output};
    return {output, {draft_.plan.add({"fix-up of PTX", command, {pass}})}};
  }

  /// A limit in the PTX would override the user's, given here or to whatever assembles the output of -ptx.
  Words register_flags() const {
    const auto chooses_registers = [](const std::string& flag) {
      return std::ranges::any_of(Words{"maxrregcount", "maxntid", "minnctapersm", "register-usage", "regUsage"},
                                 [&](const std::string& name) { return flag.find(name) != std::string::npos; });
    };
    if (draft_.invocation.phase() != Phase::ptx &&
        std::ranges::none_of(draft_.translation["assemble"], chooses_registers))
      return {};
    return {"-Xclang", "-default-function-attr", "-Xclang", "cuferry-registers-chosen"};
  }

  StepId ptxas(const Product& ptx, const Image& image, const Words& action) {
    const Words command = Words{tool("ptxas"), "-m64", "-arch=" + image.name()} + draft_.translation["assemble"];
    return draft_.plan.add({.name = "ptxas",
                            .command = command + Words{ptx.path} + action,
                            .after = ptx.after,
                            .failure_status = device_error_status});
  }

  StepId fatbinary(const Words& flags, const Products& images) {
    return draft_.plan.add({"fatbinary", Words{tool("fatbinary"), "-64"} + flags + images.paths, images.after});
  }

  StepId nvlink(const Products& inputs, Capability code, const Words& extra, const std::string& output) {
    const std::string host = draft_.context.toolchain.processor == "aarch64" ? "AARCH64" : "X86_64";
    Words command = Words{tool("nvlink"), "-m64", "-cpu-arch=" + host, "--arch=sm_" + code.text()} + extra +
                    draft_.translation["device-link"] + toolkit_library_flags(draft_.context.toolkit) + inputs.paths;
    if (draft_.invocation.value("cudadevrt") != "none") command.emplace_back("-lcudadevrt");
    return draft_.plan.add({.name = "nvlink",
                            .command = command + Words{"-o", output},
                            .after = inputs.after,
                            .failure_status = device_error_status});
  }

  /// The real architectures asked for. With none, the GPU's driver links the PTX when the program starts.
  std::vector<Capability> linked_architectures() const {
    std::vector<Capability> codes;
    for (const Image& image : draft_.selection.images) {
      if (!image.is_ptx) add_once(codes, image.code);
    }
    return codes.empty() ? pass_architectures() : codes;
  }

  static std::string image_flag(const Image& image, const std::string& file) {
    return std::string("--image3=kind=") + (image.is_ptx ? "ptx" : "elf") + ",sm=" + image.code.text() +
           ",file=" + file;
  }

  std::string tool(const std::string& name) const { return draft_.context.variables.at("sdk") + "/bin/" + name; }
};

}  // namespace

std::unique_ptr<Route> make_ptxas_route(Draft& draft) { return std::make_unique<PtxasRoute>(draft); }

}  // namespace cuferry::driver
