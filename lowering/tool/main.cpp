// cuferry-lower: turns clang's NVPTX bitcode into code for another platform, and is that platform's device linker.
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/SourceMgr.h>

#include <map>

#include "abi/cpu_module.h"
#include "dialect/ir/pipeline.hpp"
#include "lowering/amd/backend.hpp"
#include "lowering/amd/image.hpp"
#include "lowering/back_ends.hpp"
#include "lowering/cpu/backend.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/functions.hpp"
#include "lowering/link/inputs.hpp"
#include "lowering/link/merge.hpp"
#include "lowering/link/module_text.hpp"
#include "lowering/link/modules.hpp"
#include "lowering/link/registration.hpp"
#include "lowering/nvvm/listing.hpp"
#include "lowering/nvvm/program.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/portable.hpp"
#include "lowering/tool/arguments.hpp"

namespace cuferry::lowering {
namespace {

// What lasts for one run of the tool.
struct Session {
  llvm::LLVMContext context;
  passes::Runner runner;
};

void write_file(const std::string& path, llvm::StringRef contents) {
  llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& stream) {
    stream << contents;
    return llvm::Error::success();
  });
  if (error) throw Failure("cannot write " + llvm::toString(std::move(error)));
}

std::string required(const std::string& value, const char* option) {
  if (value.empty()) throw Failure(llvm::Twine("this command needs ") + option + "=FILE");
  return value;
}

std::unique_ptr<llvm::MemoryBuffer> read_only_input(const Arguments& arguments) {
  if (arguments.inputs.size() != 1) throw Failure("'" + arguments.command + "' takes one input file");
  return read_file(arguments.inputs.front());
}

std::unique_ptr<llvm::Module> portable_input(const Arguments& arguments, Session& session) {
  const auto input = read_only_input(arguments);
  auto module =
      load_unit({arguments.inputs.front(), arguments.options, input->getBuffer()}, session.context, session.runner);
  make_portable(*module, arguments.options, Linking::whole_program, session.runner);
  return module;
}

Machine::Description describe_machine(const Options& options) {
  return options.platform == "amd" ? amd::describe_machine(options) : cpu::describe_machine(options);
}

// Returns the module's description, if the back end keeps that outside its object.
std::string lower(llvm::Module& module, const Context& context) {
  if (context.options.platform == "amd") return amd::lower(module, context);
  cpu::lower(module, context);
  return "";
}

// Returns what the module is to carry, which is nothing without --ir.
std::string save_ir(const std::vector<Unit>& units, const Arguments& arguments) {
  if (arguments.ir.empty()) return "";
  std::string containers;
  for (const Unit& unit : units) containers += pack_container(unit);
  write_file(arguments.ir, containers);
  return containers;
}

// AMD's bundle holds the IR beside its objects instead.
std::string emit(llvm::Module& module, const Context& context, llvm::StringRef ir) {
  if (context.options.platform == "amd") return amd::emit_object(module, context);
  if (!ir.empty()) {
    llvm::Constant* bytes = llvm::ConstantDataArray::getString(module.getContext(), ir, /*AddNull=*/false);
    auto* variable = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal("__cuferry_ir", bytes->getType()));
    variable->setInitializer(bytes);
    variable->setConstant(true);
    variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
    variable->setSection(cuferry::cpu::ir_section);
  }
  return cpu::emit_object(module, context);
}

std::string run_back_end(llvm::Module& module, const Options& options, const std::string& description_path,
                         passes::Runner& runner, llvm::StringRef ir = "") {
  Machine machine(describe_machine(options));
  const Context context{options, machine, runner};
  const std::string description = lower(module, context);
  std::string object = emit(module, context, ir);
  stop_on_errors(module.getContext());
  if (!description_path.empty()) write_file(description_path, description);
  return object;
}

// It has no description.
std::string object_without_code(const Arguments& arguments, Session& session, llvm::StringRef ir) {
  Machine machine(describe_machine(arguments.options));
  llvm::Module nothing("", session.context);
  machine.adopt(nothing);
  if (!arguments.description.empty()) write_file(arguments.description, "");
  return emit(nothing, {arguments.options, machine, session.runner}, ir);
}

std::string compile(const Arguments& arguments, Session& session) {
  const auto input = read_only_input(arguments);
  const Unit unit{arguments.inputs.front(), arguments.options, input->getBuffer(), arguments.relocatable};
  const auto module = load_unit(unit, session.context, session.runner);
  const std::string ir = save_ir({unit}, arguments);
  try {
    const Linking linking = arguments.may_need_link ? Linking::at_run_time : Linking::whole_program;
    make_portable(*module, arguments.options, linking, session.runner);
  } catch (const NeedsLink&) {
    return object_without_code(arguments, session, ir);
  }
  return run_back_end(*module, arguments.options, arguments.description, session.runner, ir);
}

// Shows what the back end is given.
std::string portable(const Arguments& arguments, Session& session) {
  std::string text;
  llvm::raw_string_ostream(text) << *portable_input(arguments, session);
  return text;
}

// Goes through every stage that the module's triple allows, and runs only the named passes.
std::string run_passes(const Arguments& arguments, Session& session) {
  if (arguments.run.empty()) throw Failure("this command needs --run=NAME[,NAME...]");
  passes::Runner& runner = session.runner;
  fail_on(runner.run_only(arguments.run));
  llvm::SMDiagnostic problem;
  const auto module = llvm::parseIR(*read_only_input(arguments), problem, session.context);
  if (!module)
    throw Failure(problem.getFilename() + "(" + llvm::Twine(problem.getLineNo()) + "): " + problem.getMessage());
  const dialect::PassOptions side{.device = module->getTargetTriple().isNVPTX(),
                                  .relocatable = arguments.relocatable,
                                  .nvidia = arguments.options.platform == "nvidia",
                                  .unit_id = arguments.inputs.front()};
  dialect::run_first_passes(*module, side, runner);
  for (llvm::Function* function : definitions(*module)) dialect::run_peephole_passes(*function, side, runner);
  if (side.device && !side.nvidia) {
    nvvm::adopt(*module, runner);
    prepare_unit(*module, arguments.options, runner);
    make_portable(*module, arguments.options, Linking::whole_program, runner);
    Machine machine(describe_machine(arguments.options));
    lower(*module, {arguments.options, machine, runner});
  }
  stop_on_errors(session.context);
  std::string text;
  llvm::raw_string_ostream(text) << *module;
  return text;
}

void list_passes() {
  for (const auto& [stage, name, kind] : passes::registry()) {
    llvm::outs() << llvm::formatv("{0,-16}{1,-34}{2}\n", stage, name, passes::name_of(kind));
  }
}

std::string relocatable(const Arguments& arguments, Session& session) {
  const auto input = read_only_input(arguments);
  const Unit unit{arguments.inputs.front(), arguments.options, input->getBuffer()};
  load_unit(unit, session.context, session.runner);
  return pack_container(unit);
}

// As `relocatable`, for modules of NVVM IR.
std::string from_nvvm(const Arguments& arguments, Session& session) {
  const std::span inputs = arguments.inputs;
  if (arguments.lazy >= inputs.size()) throw Failure("'nvvm' needs an input that is not lazy");
  const nvvm::Program program{inputs.first(inputs.size() - arguments.lazy), inputs.last(arguments.lazy),
                              required(arguments.libdevice, "--libdevice"), arguments.cuda_arch};
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*nvvm::link_program(program, session.context, session.runner), stream);
  return pack_container({"NVVM IR", arguments.options, bitcode});
}

std::string link_units(const std::vector<Unit>& units, const Arguments& arguments, Session& session) {
  Options options = arguments.options;
  const auto module = merge_units(units, options, session.context, session.runner);
  make_portable(*module, options, Linking::separate, session.runner);
  return run_back_end(*module, options, arguments.description, session.runner, save_ir(units, arguments));
}

// A link at run time.
std::string join(const Arguments& arguments, Session& session) {
  const LinkInputs inputs = read_modules(arguments.inputs, arguments.options);
  if (inputs.units.empty()) throw Failure("no input has relocatable device code; compile objects with -dc");
  return link_units(inputs.units, arguments, session);
}

std::string link(const Arguments& arguments, Session& session) {
  const std::string list_path = required(arguments.module_list, "--module-list");
  const LinkInputs inputs = read_link_inputs(arguments.inputs, arguments.options);
  std::string object;
  if (inputs.units.empty() && find_back_end(arguments.options.platform)->needs_empty_image) {
    llvm::Module nothing("", session.context);
    object = run_back_end(nothing, arguments.options, arguments.description, session.runner, save_ir({}, arguments));
  } else if (inputs.units.empty()) {
    object = registration_object(arguments.options.host, "", {});
  } else {
    object = link_units(inputs.units, arguments, session);
  }
  std::string list;
  for (const std::string& id : inputs.module_ids) list += id + "\n";
  write_file(list_path, list);
  return object;
}

std::string register_image(const Arguments& arguments, Session& /*session*/) {
  const auto list = read_file(required(arguments.module_list, "--module-list"));
  llvm::SmallVector<llvm::StringRef> ids;
  llvm::SplitString(list->getBuffer(), ids);
  if (ids.empty()) return registration_object(arguments.options.host, "", {});
  return registration_object(arguments.options.host, read_file(required(arguments.image, "--image"))->getBuffer(),
                             {ids.begin(), ids.end()});
}

std::string bundle(const Arguments& arguments, Session& /*session*/) {
  llvm::SmallVector<llvm::StringRef> architectures;
  llvm::SplitString(arguments.options.arch, architectures, ",");
  if (architectures.size() != arguments.inputs.size()) throw Failure("'bundle' takes one file for each name in --arch");
  std::vector<amd::CodeObject> objects;
  for (const auto& [architecture, path] : llvm::zip(architectures, arguments.inputs)) {
    objects.push_back({architecture.str(), read_file(path)->getBuffer().str()});
  }
  const std::string description = read_file(required(arguments.description, "--description"))->getBuffer().str();
  const std::string ir = arguments.ir.empty() ? "" : read_file(arguments.ir)->getBuffer().str();
  return description.empty() ? ir : amd::bundle(description, objects, ir);
}

std::string text(const Arguments& arguments, Session& session) {
  const auto image = read_only_input(arguments);
  const LinkInputs inputs = read_modules(arguments.inputs, arguments.options);
  std::vector<std::unique_ptr<llvm::Module>> sources;
  sources.reserve(inputs.units.size());
  for (const Unit& unit : inputs.units) sources.push_back(load_unit(unit, session.context, session.runner));
  if (!arguments.names.empty()) write_file(arguments.names, sources.empty() ? "" : lowered_names(*sources.front()));
  return module_text(image->getBuffer(), sources);
}

// As `text`, with whole PTX.
std::string listing(const Arguments& arguments, Session& session) {
  const auto image = read_only_input(arguments);
  const LinkInputs inputs = read_modules(arguments.inputs, arguments.options);
  if (inputs.units.size() != 1) throw Failure("'listing' takes a module of one unit");
  const Unit& unit = inputs.units.front();
  const auto module = load_unit(unit, session.context, session.runner);
  return module_text(image->getBuffer(), nvvm::ptx_listing(*module, unit.options));
}

void run(const Arguments& arguments) {
  // A command returns the contents of its output file, so a failure leaves none behind.
  const std::map<std::string, std::string (*)(const Arguments&, Session&)> commands = {
      {"compile", compile}, {"portable", portable},       {"relocatable", relocatable},
      {"link", link},       {"register", register_image}, {"text", text},
      {"bundle", bundle},   {"passes", run_passes},       {"join", join},
      {"nvvm", from_nvvm},  {"listing", listing}};
  if (arguments.command == "list") return list_passes();
  const auto command = commands.find(arguments.command);
  if (command == commands.end()) throw Failure("unknown command '" + arguments.command + "'");
  Session session;
  install_diagnostic_handler(session.context);
  fail_on(session.runner.configure_from_environment());
  fail_on(session.runner.configure(arguments.pass_settings));
  write_file(arguments.output, command->second(arguments, session));
}

}  // namespace
}  // namespace cuferry::lowering

int main(int argc, char** argv) {
  using namespace cuferry::lowering;
  const llvm::InitLLVM llvm_lifetime(argc, argv);
  llvm::setBugReportMsg("cuferry-lower has crashed. This is a fault in cuferry, not in your program.\n");
  try {
    run(parse_arguments(std::span(argv, argc).subspan(1)));
    return 0;
  } catch (const Failure& failure) {
    if (*failure.what()) llvm::errs() << "cuferry-lower: error: " << failure.what() << "\n";
    return static_cast<int>(failure.status());
  }
}
