// For our own back ends: clang writes NVPTX bitcode, cuferry-lower makes an object of it, and lld an image.
// Where architectures are bundled, each goes that way, and cuferry-lower joins the results.
#include "driver/plan/clang_route.hpp"
#include "driver/plan/run_time.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

class LoweringRoute final : public ClangRoute {
 public:
  explicit LoweringRoute(Draft& draft) : ClangRoute(draft) {}

  StepId device_link(const Products& inputs, const std::string& output, Phase form) override {
    const std::string prefix = draft_.new_prefix("a_dlink");
    const std::string module_list = "--module-list=" + prefix + ".modules";
    const Job job{"link", options("device-link") + inputs.paths + Words{module_list}, inputs.after, prefix,
                  asks_for_ir(form)};
    if (form != Phase::compile) return make_image(job, output);
    const std::string image = prefix + ".fatbin";
    return lower("register", {"--image=" + image, module_list, "-o", output}, {make_image(job, image)});
  }

  void compile_at_run_time(Unit& unit, const Words& flags, const ModuleFiles& files) {
    run_time_flags_ = {"-D__CUDACC_RTC__", "-nostdinc", "-nobuiltininc"};
    // libcu++ defines macros anew that clang has and NVRTC lacks. In a system header, that gets no warning. With
    // -isystem, the toolkit's folder would lose its place among the program's own.
    for (const std::string folder : {"cuda/", "cub/", "thrust/", "nv/"})
      run_time_flags_.push_back("--system-header-prefix=" + folder);
    const std::string bitcode = unit.prefix + ".bc";
    const StepId pass =
        device_pass(unit, pass_architectures().front(), flags + Words{"-emit-llvm", "-c", "-o", bitcode});
    const Words input = options("assemble") + Words{bitcode};
    add_text(files, draft_.invocation.relocatable()
                        ? lower("relocatable", input + Words{"-o", files.image}, {pass})
                        : make_image({"compile", input, {pass}, unit.prefix, true}, files.image));
  }

  void link_at_run_time(const Words& inputs, const ModuleFiles& files) {
    add_text(files,
             make_image({"join", options("assemble") + inputs, {}, draft_.new_prefix("link"), true}, files.image));
  }

  void compile_nvvm(const Words& inputs, std::size_t lazy_count, const std::string& image) {
    const Words own{"--cuda-arch=sm_" + pass_architectures().front().text(), "--lazy=" + std::to_string(lazy_count),
                    "--libdevice=" + (draft_.context.home.private_folder() / "libdevice.10.bc").string()};
    lower("nvvm", options("assemble") + own + inputs + Words{"-o", image}, {});
  }

  void write_text(const ModuleFiles& files, bool as_listing) {
    lower(as_listing ? "listing" : "text", {files.image, "-o", files.text}, {});
  }

  void check_input(const std::string& input) {
    lower("relocatable", options("assemble") + Words{input, "-o", draft_.new_prefix("checked")}, {});
  }

 private:
  /// A run of cuferry-lower that writes an object, less its architecture and its output.
  struct Job {
    std::string action;
    Words arguments;
    StepIds after;
    std::string prefix;
    bool carries_ir = false;
  };

  /// Where nvcc's output would have PTX, or could be linked.
  bool asks_for_ir(Phase form) const {
    const bool is_left_to_link = draft_.invocation.relocatable() && draft_.invocation.phase() < Phase::compile;
    return form == Phase::ptx || is_left_to_link ||
           (form != Phase::cubin && std::ranges::any_of(draft_.selection.images, &Image::is_ptx));
  }

  StepId add_text(const ModuleFiles& files, StepId image) {
    if (files.text.empty()) return image;
    const Words names = files.names.empty() ? Words{} : Words{"--names=" + files.names};
    return lower("text", names + Words{files.image, "-o", files.text}, {image});
  }

  struct Warps {
    std::string lanes, mask_bits;
  };

  Warps warps() const {
    const Toolchain& toolchain = draft_.context.toolchain;
    Words widths;
    for (const std::string& name : draft_.selection.names) {
      for (const auto& [start, lanes] : toolchain.architectures.wave_sizes) {
        if (name.starts_with(start)) add_once(widths, std::to_string(lanes));
      }
    }
    if (widths.empty() || draft_.invocation.value("warp-size") != "native") {
      return {toolchain.limits.at("warp-size"), toolchain.limits.at("mask-bits")};
    }
    if (widths.size() > 1) {
      throw Error("--warp-size=native needs architectures of one width, and " + join(draft_.selection.names, ", ") +
                  " have waves of " + join(widths, " and ") + " lanes; build a program for each width");
    }
    return {widths.front(), "64"};
  }

  Words route_flags() const override {
    const auto [lanes, mask_bits] = warps();
    return Words{"-D__CUFERRY_WARP_SIZE__=" + lanes, "-D__CUFERRY_MASK_BITS__=" + mask_bits} + run_time_flags_;
  }

  std::vector<Capability> pass_architectures() const override {
    return {draft_.selection.source_for(draft_.context.toolchain.capability_of(draft_.selection.names))};
  }

  StepId device_code(Unit& unit, Phase form, const std::string& output) override {
    if (unit.input.kind == Input::Kind::ptx) {
      throw Error("Target " + draft_.context.toolkit.target + " cannot compile the PTX in '" + unit.input.path +
                  "'; give it the CUDA source instead");
    }
    add_advice(unit);
    const std::string bitcode = unit.prefix + ".bc";
    const StepId pass = device_pass(unit, pass_architectures().front(), {"-emit-llvm", "-c", "-o", bitcode});
    if (form == Phase::compile && draft_.invocation.relocatable()) {
      return lower("relocatable", options("assemble") + Words{bitcode, "-o", output}, {pass});
    }
    Job job{"compile", options("assemble") + Words{bitcode}, {pass}, unit.prefix, asks_for_ir(form)};
    if (draft_.invocation.relocatable()) job.arguments.emplace_back("--relocatable");
    if (draft_.invocation.relocatable() || form == Phase::ptx) job.arguments.emplace_back("--may-need-link");
    if (form != Phase::ptx) return make_image(job, output);
    const std::string image = unit.prefix + ".fatbin";
    return add_text({image, output}, make_image(job, image));
  }

  void add_advice(const Unit& unit) {
    const auto& commands = draft_.context.toolchain.jobs.commands;
    if (!commands.contains("advice") || draft_.invocation.has("disable-warnings")) return;
    Variables values = draft_.context.variables;
    values["input"] = unit.text.path;
    for (const Words& command : commands.at("advice"))
      draft_.plan.add({"advice", expand(command, values), unit.text.after});
  }

  Words options(std::string_view tool) const {
    const auto [lanes, mask_bits] = warps();
    return Words{"--warp-size=" + lanes, "--mask-bits=" + mask_bits} + draft_.translation[tool];
  }

  StepId make_image(const Job& job, const std::string& output) {
    const Words& names = draft_.selection.names;
    const std::string all = "--arch=" + join(names, ",");
    const Words ir = job.carries_ir ? Words{"--ir=" + job.prefix + ".ir"} : Words{};
    if (!draft_.context.toolchain.architectures.bundled) return make_code(job, Words{all} + ir, job.prefix, output);
    const std::string description = "--description=" + job.prefix + ".description";
    Products code;
    for (const std::string& name : names) {
      // The first speaks for all.
      const Words own = Words{"--arch=" + name} + (code.paths.empty() ? Words{description} + ir : Words{});
      const std::string prefix = job.prefix + "." + name;
      code.add(prefix + ".hsaco", {make_code(job, own, prefix, prefix + ".hsaco")});
    }
    return lower("bundle", Words{all, description} + ir + code.paths + Words{"-o", output}, code.after);
  }

  StepId make_code(const Job& job, const Words& own, const std::string& prefix, const std::string& output) {
    const std::string object = prefix + ".device.o";
    const StepId lowered = lower(job.action, own + job.arguments + Words{"-o", object}, job.after);
    const Words command{fs::path(draft_.context.variables.at("llvm")) / "ld.lld", "-shared", object, "-o", output};
    return draft_.plan.add({"image link", command + draft_.translation["package"], {lowered}});
  }

  StepId lower(const std::string& action, const Words& arguments, const StepIds& after) {
    Words command{draft_.context.home.private_folder() / "cuferry-lower", action};
    if (const std::string& host = draft_.context.toolchain.processor; host != own_processor)
      command.push_back("--host=" + host);
    return draft_.plan.add({.name = "lowering", .command = command + arguments, .after = after, .failure_status = 0});
  }

  Words run_time_flags_;
};

}  // namespace

std::unique_ptr<Route> make_lowering_route(Draft& draft) { return std::make_unique<LoweringRoute>(draft); }

void plan_run_time_compilation(Draft& draft, Unit& unit, const Words& flags, const ModuleFiles& files) {
  LoweringRoute(draft).compile_at_run_time(unit, flags, files);
}

void plan_run_time_link(Draft& draft, const Words& inputs, const ModuleFiles& files) {
  LoweringRoute(draft).link_at_run_time(inputs, files);
}

void plan_nvvm_compilation(Draft& draft, const Words& inputs, std::size_t lazy_count, const std::string& image) {
  LoweringRoute(draft).compile_nvvm(inputs, lazy_count, image);
}

void plan_module_text(Draft& draft, const ModuleFiles& files, bool as_listing) {
  LoweringRoute(draft).write_text(files, as_listing);
}

void plan_input_check(Draft& draft, const std::string& input) { LoweringRoute(draft).check_input(input); }

}  // namespace cuferry::driver
