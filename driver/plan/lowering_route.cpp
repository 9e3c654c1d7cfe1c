// For our own back ends: clang writes NVPTX bitcode, cuferry-lower makes an object of it, and lld an image.
#include "driver/plan/clang_route.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

class LoweringRoute final : public ClangRoute {
 public:
  explicit LoweringRoute(Draft& draft) : ClangRoute(draft) {}

  StepId device_link(const Products& inputs, const std::string& output, Phase form) override {
    const std::string prefix = draft_.new_prefix("a_dlink");
    const std::string module_list = "--module-list=" + prefix + ".modules";
    const std::string object = prefix + ".device.o";
    const StepId linked =
        lower("link", options("device-link") + inputs.paths + Words{module_list, "-o", object}, inputs.after);
    if (form != Phase::compile) return link_image({object, {linked}}, output);
    const std::string image = prefix + ".fatbin";
    return lower("register", {"--image=" + image, module_list, "-o", output}, {link_image({object, {linked}}, image)});
  }

 private:
  std::vector<Capability> pass_architectures() const override {
    return {draft_.selection.source_for(draft_.context.toolchain.architectures.capability)};
  }

  StepId device_code(Unit& unit, Phase form, const std::string& output) override {
    if (unit.input.kind == Input::Kind::ptx) {
      throw Error("Target " + draft_.context.toolkit.target + " cannot compile the PTX in '" + unit.input.path +
                  "'; give it the CUDA source instead");
    }
    const std::string bitcode = unit.prefix + ".bc";
    const StepId pass = device_pass(unit, pass_architectures().front(), {"-emit-llvm", "-c", "-o", bitcode});
    if (form == Phase::compile && draft_.invocation.relocatable()) {
      return lower("relocatable", options("assemble") + Words{bitcode, "-o", output}, {pass});
    }
    const std::string object = unit.prefix + ".device.o";
    const Product lowered{object, {lower("compile", options("assemble") + Words{bitcode, "-o", object}, {pass})}};
    if (form != Phase::ptx) return link_image(lowered, output);
    const std::string image = unit.prefix + ".fatbin";
    return lower("text", {image, "-o", output}, {link_image(lowered, image)});
  }

  Words options(std::string_view tool) const {
    return Words{"--arch=" + join(draft_.selection.names, ",")} + draft_.translation[tool];
  }

  StepId lower(const std::string& action, const Words& arguments, const StepIds& after) {
    const Words command{draft_.context.home.private_folder() / "cuferry-lower", action};
    return draft_.plan.add({.name = "lowering", .command = command + arguments, .after = after, .failure_status = 0});
  }

  StepId link_image(const Product& object, const std::string& output) {
    const Words command{fs::path(draft_.context.variables.at("llvm")) / "ld.lld", "-shared", object.path, "-o", output};
    return draft_.plan.add({"image link", command + draft_.translation["package"], object.after});
  }
};

}  // namespace

std::unique_ptr<Route> make_lowering_route(Draft& draft) { return std::make_unique<LoweringRoute>(draft); }

}  // namespace cuferry::driver
