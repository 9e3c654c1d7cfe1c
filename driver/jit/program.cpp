// Compiles a program of NVRTC.
//
// NVRTC finds a header in memory by the exact text of the #include, whatever file that is in, and before any on disk.
// So the texts lie side by side under names that nothing includes, and a folder that is searched first seems to hold
// a one-line header for each name. clang is only told of those, so names such as "../a.h" touch no file.
#include <set>

#include "driver/jit/job.hpp"
#include "driver/jit/log.hpp"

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

std::string main_file_text(const jit::Message& request, const Words& forced_includes) {
  std::string includes, expressions;
  for (const std::string& header : forced_includes) includes += "#include \"" + header + "\"\n";
  int index = 0;
  for (const std::string& expression : request.all("expression")) {
    expressions += "__attribute__((device, used)) auto " + std::string(jit::expression_prefix) +
                   std::to_string(index++) + " = (" + with_all_replaced(expression, "\n", " ") + ");\n";
  }
  return under_name("command-line", includes) + under_name(std::string(request["name"]), request["source"]) +
         under_name("__nv_name_map", expressions);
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
    write_file(file + ".stub", "#include \"" + file + "\"\n");
    const std::string apparent = search_folder / names[i];
    append(flags, {"-Xclang", "-remap-file", "-Xclang", (apparent + ";").append(file).append(".stub")});
  }
  return flags;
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

void complete_invocation(Invocation& invocation, const jit::Message& request, const std::string& search_folder) {
  std::vector<Argument>& arguments = invocation.arguments;
  arguments.insert(arguments.begin(), {OptionName("include-path").option, search_folder, {search_folder}});
  if (invocation.has("std") && (invocation.value("std") >= "c++17" || !names_cccl(request))) return;
  std::erase_if(arguments, [](const Argument& argument) { return argument.option == OptionName("std").option; });
  arguments.push_back({OptionName("std").option, "c++17", {"c++17"}});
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
  write_file(unit.text.path, main_file_text(request, options.forced_includes));
  Words flags{"-D__CUDACC_RTC__", "-nostdinc",  "-nobuiltininc", "-fplugin-arg-cuferry-observe",
              "-iquote",          search_folder};
  // libcu++ defines macros anew that clang has and NVRTC lacks, which must get the program no warning.
  append(flags, {"-isystem", job.context.toolkit.root / "include"});
  if (options.searches_source_folder) append(flags, {"-iquote", fs::path(name).remove_filename() / "."});
  append(flags, place_headers(request, scratch, search_folder));
  const ModuleFiles files{unit.prefix + ".cubin", unit.prefix + ".ptx", unit.prefix + ".names"};
  plan_run_time_compilation(draft, unit, flags, files);

  std::string warnings, diagnostics;
  for (const std::string& warning : draft.plan.warnings) warnings += "nvrtc: warning: " + warning + "\n";
  const int status = job.run(draft.plan, diagnostics);
  for (const std::string& file : {unit.text.path, unit.prefix + ".bc"})
    diagnostics = with_all_replaced(diagnostics, file, name);
  const std::string log = warnings + in_nvrtc_form(diagnostics, name);
  if (status != 0) return {jit::reply_of(jit::outcome::bad_input, log)};

  jit::Message reply = jit::reply_of(jit::outcome::done, log);
  if (invocation.has("dlink-time-opt")) {
    reply.add("ltoir", read_file(files.image));
  } else {
    reply.add("ptx", read_file(files.text));
    if (!invocation.value("gpu-architecture", "compute_").starts_with("compute_"))
      reply.add("cubin", read_file(files.image));
  }
  for (const std::string& lowered : split(read_file(files.names), '\n')) reply.add("lowered-name", lowered);
  return {reply, observations_on_disk(read_file(unit.prefix + ".bc.observed"), request, scratch)};
}

}  // namespace cuferry::driver
