// Compiles a program of NVRTC.
//
// NVRTC finds a header in memory by the exact text of the #include, whatever file that is in, and before any on disk.
// So the texts lie side by side under names that nothing includes, and a folder that is searched first seems to hold
// a one-line header for each name. clang is only told of those, so names such as "../a.h" touch no file.
#include <set>

#include "driver/jit/job.hpp"
#include "driver/jit/log.hpp"
#include "driver/parse/parser.hpp"
#include "driver/plan/planner.hpp"
#include "driver/toolkit/maker.hpp"
#include "driver/toolkit/survey.hpp"

namespace cuferry::driver {
namespace {

/// Text that diagnostics and __FILE__ know by `name`.
std::string under_name(const std::string& name, std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::string literal = with_all_replaced(with_all_replaced(name, "\\", "\\\\"), "\"", "\\\"");
  literal = with_all_replaced(with_all_replaced(literal, "\n", "\\n"), "\r", "\\r");
  return "#line 1 \"" + literal + "\"\n" + std::string(text) + "\n\n";
}

/// Variables that use the name expressions, and so instantiate their templates.
std::string expression_variables(const jit::Message& request) {
  std::string text;
  int index = 0;
  for (const std::string& expression : request.all("expression")) {
    text += "__attribute__((device, used)) auto " + std::string(jit::expression_prefix) + std::to_string(index++) +
            " = (" + with_all_replaced(expression, "\n", " ") + ");\n";
  }
  return under_name("__nv_name_map", text);
}

std::string inclusions_of(const Words& headers) {
  std::string text;
  for (const std::string& header : headers) text += "#include \"" + header + "\"\n";
  return text;
}

/// Returns the flags by which clang finds them below `search_folder`.
Words place_headers(const jit::Message& request, const fs::path& scratch, const fs::path& search_folder) {
  const Words names = request.all("header-name"), texts = request.all("header");
  std::set<std::string> placed;
  Words flags;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty() || contains(names[i], ';') || !placed.insert(names[i]).second) continue;
    const std::string file = scratch / (".header-" + std::to_string(i));
    write_file(file, under_name(names[i], texts.at(i)));
    write_file(file + ".stub", inclusions_of({file}));
    const std::string apparent = search_folder / names[i];
    append(flags, {"-Xclang", "-remap-file", "-Xclang", (apparent + ";").append(file).append(".stub")});
  }
  return flags;
}

/// For a vendor's compiler, whose overlay needs real files with no #line. A name that leads out of the folder gets
/// none.
void write_headers(const jit::Message& request, const fs::path& search_folder) {
  const Words names = request.all("header-name"), texts = request.all("header");
  fs::create_directory(search_folder);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const fs::path name = fs::path(names[i]).lexically_normal();
    if (!name.has_filename() || name.is_absolute() || *name.begin() == ".." || is_present(search_folder / name))
      continue;
    fs::create_directories((search_folder / name).parent_path());
    write_file(search_folder / name, texts.at(i));
  }
}

/// The request holds what is in memory, and so what is in `scratch`.
Observations observations_on_disk(const std::string& records, const jit::Message& request, const fs::path& scratch) {
  const Words in_memory = request.all("header-name");
  std::string kept;
  for (const std::string& record : split(records, '\0')) {
    const std::string path = record.substr(1);
    if (record[0] == 'W' || path.starts_with(scratch.string())) continue;
    if (!path.starts_with('/') || !contains(in_memory, path)) kept += record + '\0';
  }
  return Observations(kept);
}

/// Our Thrust, CUB and libcu++ need C++17, and CUDA 12's did not.
bool names_cccl(const jit::Message& request) {
  for (const std::string& text : request.all("source") + request.all("header")) {
    for (const char* folder : {"<cuda/", "<cub/", "<thrust/"}) {
      if (text.find(folder) != std::string::npos) return true;
    }
  }
  return false;
}

Argument argument_of(OptionName name, const std::string& value) { return {name.option, value, {value}}; }

void complete_invocation(Invocation& invocation, const jit::Message& request, const std::string& search_folder) {
  std::vector<Argument>& arguments = invocation.arguments;
  arguments.insert(arguments.begin(), argument_of("include-path", search_folder));
  const std::string asked = invocation.value("std", "c++17"), least = names_cccl(request) ? "c++17" : "c++11";
  std::erase_if(arguments, [](const Argument& argument) { return argument.option == OptionName("std").option; });
  arguments.push_back(argument_of("std", std::max(asked, least)));
}

/// The reply, but for its code. `own_files` are called by the program's name in the log.
jit::Message run_for_log(const JitJob& job, const Plan& plan, const Words& own_files) {
  const std::string name(job.request["name"]);
  std::string warnings, diagnostics;
  for (const std::string& warning : plan.warnings) warnings += "nvrtc: warning: " + warning + "\n";
  const int status = job.run(plan, diagnostics);
  for (const std::string& file : own_files) diagnostics = with_all_replaced(diagnostics, file, name);
  diagnostics = with_all_replaced(diagnostics, job.context.intermediate_folder / ".memory/", "");
  return jit::reply_of(status == 0 ? jit::outcome::done : jit::outcome::bad_input,
                       warnings + in_nvrtc_form(diagnostics, name));
}

bool wants_cubin(const Invocation& invocation) {
  return !invocation.value("gpu-architecture", "compute_").starts_with("compute_");
}

/// A vendor's compiler mangles names as our own front end does.
Words names_lowered_for_cpu(const JitJob& job, const NvrtcOptions& options) {
  JitJob own = job;
  own.context = survey_target(job.context.home, provide_toolkit(job.context.home, "cpu"));
  own.context.intermediate_folder = job.context.intermediate_folder / "cpu";
  own.context.variables["gcc"] = "/dev/null";
  fs::create_directory(own.context.intermediate_folder);
  const jit::Message reply = compile_program(own, options).reply;
  if (reply["outcome"] != jit::outcome::done)
    throw Error("Name expressions need a program that also compiles for target cpu:\n" + std::string(reply["log"]));
  return reply.all("lowered-name");
}

}  // namespace

JitResult compile_program(const JitJob& job, NvrtcOptions options) {
  const jit::Message& request = job.request;
  const std::string name(request["name"]);
  const fs::path scratch = job.context.intermediate_folder, search_folder = scratch / ".memory";
  Invocation& invocation = options.invocation;
  complete_invocation(invocation, request, search_folder);
  Draft draft = draft_for(job, invocation);

  fs::create_directory(search_folder);
  // Two programs that are linked must differ in their units' identities, which come from the prefix.
  Unit unit{.input = {name, Input::Kind::cuda}, .text = {scratch / ".source"}, .prefix = scratch / job.key};
  write_file(unit.text.path, under_name("command-line", inclusions_of(options.forced_includes)) +
                                 under_name(name, request["source"]) + expression_variables(request));
  Words flags{"-fplugin-arg-cuferry-observe", "-iquote", search_folder};
  if (options.searches_source_folder) append(flags, {"-iquote", fs::path(name).remove_filename() / "."});
  append(flags, place_headers(request, scratch, search_folder));
  const ModuleFiles files{unit.prefix + ".cubin", unit.prefix + ".ptx", unit.prefix + ".names"};
  plan_run_time_compilation(draft, unit, flags, files);

  jit::Message reply = run_for_log(job, draft.plan, {unit.text.path, unit.prefix + ".bc"});
  if (reply["outcome"] != jit::outcome::done) return {reply};
  if (invocation.has("dlink-time-opt")) {
    reply.add("ltoir", read_file(files.image));
  } else {
    reply.add("ptx", read_file(files.text));
    if (wants_cubin(invocation)) reply.add("cubin", read_file(files.image));
  }
  for (const std::string& lowered : split(read_file(files.names), '\n')) reply.add("lowered-name", lowered);
  return {reply, observations_on_disk(read_file(unit.prefix + ".bc.observed"), request, scratch)};
}

// It is `nvcc -cubin`, with the SDK's run-time compiler in place of the other where the toolchain file names one.
JitResult compile_for_vendor(const JitJob& job, NvrtcOptions options) {
  const jit::Message& request = job.request;
  const fs::path scratch = job.context.intermediate_folder, search_folder = scratch / ".memory";
  const std::string source = scratch / "program.cu", own_text = scratch / ".text", image = scratch / "program.cubin";
  const bool has_rtc = job.context.toolchain.jobs.commands.contains("run-time");
  if (options.invocation.relocatable() || options.invocation.has("dlink-time-opt"))
    throw OptionError("Target " + job.context.toolkit.target + " links nothing at run time; leave out -rdc and -dlto");

  Invocation invocation = parse(Words{"-x", "cu", "-cubin", source, "-o", image});
  std::ranges::copy(options.invocation.arguments, std::back_inserter(invocation.arguments));
  complete_invocation(invocation, request, search_folder);
  if (options.searches_source_folder)
    invocation.arguments.push_back(argument_of("include-path", fs::path(request["name"]).remove_filename() / "."));
  write_headers(request, search_folder);
  write_file(own_text, std::string(request["source"]));

  std::string text = inclusions_of(options.forced_includes + Words{own_text}), expressions;
  if (contains(invocation.values("define-macro"), "__CUFERRY_DEFAULT_DEVICE__"))
    text = "#pragma clang force_cuda_host_device begin\n" + text + "#pragma clang force_cuda_host_device end\n";
  for (const std::string& expression : request.all("expression"))
    expressions += with_all_replaced(expression, "\n", " ") + "\n";
  if (has_rtc) invocation.arguments.push_back(argument_of("define-macro", "__CUDACC_RTC__"));
  // A compiler's own headers come first, and are not written for that macro.
  write_file(source, has_rtc ? text : "#define __CUDACC_RTC__ 1\n" + text + expression_variables(request));
  write_file(source + ".expressions", expressions);

  Context context = survey(job.context.home, job.context.toolkit, invocation);
  context.intermediate_folder = scratch;
  auto& commands = context.toolchain.jobs.commands;
  if (has_rtc) commands["cubin"] = commands["run-time"];
  Plan plan;
  try {
    plan = make_plan(invocation, context);
  } catch (const Error& error) {
    throw OptionError(error.what());
  }
  jit::Message reply = run_for_log(job, plan, {source, own_text});
  if (reply["outcome"] != jit::outcome::done) return {reply};
  reply.add("ptx", read_file(image));
  if (wants_cubin(invocation)) reply.add("cubin", read_file(image));
  if (expressions.empty()) return {reply};
  for (const std::string& name :
       has_rtc ? split(read_file(image + ".names"), '\n') : names_lowered_for_cpu(job, options))
    reply.add("lowered-name", name);
  return {reply};
}

}  // namespace cuferry::driver
