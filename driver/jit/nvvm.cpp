// Makes one relocatable module of the NVVM IR that a program gave to libNVVM.
#include "driver/jit/job.hpp"
#include "driver/jit/log.hpp"
#include "driver/parse/parser.hpp"

namespace cuferry::driver {

JitResult compile_nvvm_program(const JitJob& job) {
  const jit::Message& request = job.request;
  const fs::path scratch = job.context.intermediate_folder;
  Invocation invocation;
  try {
    invocation = parse(request.all("option"));
  } catch (const Error& error) {
    throw OptionError(error.what());
  }
  Draft draft = draft_for(job, invocation);
  const Words lazy = request.all("lazy-input");
  const Words paths = write_inputs(request.all("input") + lazy, scratch);
  const ModuleFiles files{scratch / "nvvm.ltoir", scratch / "nvvm.ptx"};
  plan_nvvm_compilation(draft, paths, lazy.size(), files.image);

  std::string log;
  const int status = job.run(draft.plan, log);
  const Words names = request.all("input-name") + request.all("lazy-input-name");
  for (std::size_t i = 0; i < paths.size(); ++i) log = with_all_replaced(log, paths[i], names.at(i));
  if (status != 0) return {jit::reply_of(jit::outcome::bad_input, log)};

  const auto write_text = [&](bool as_listing, std::string& printed) {
    Draft next = draft_for(job, invocation);
    plan_module_text(next, files, as_listing);
    return job.run(next.plan, printed) == 0;
  };
  // The module runs without a listing, so it must not fail for what only LLVM's back end for NVPTX cannot do.
  std::string unshown;
  if (!write_text(true, unshown) && !write_text(false, log)) return {jit::reply_of(jit::outcome::bad_input, log)};
  return {
      jit::reply_of(jit::outcome::done, log).add("ltoir", read_file(files.image)).add("ptx", read_file(files.text))};
}

}  // namespace cuferry::driver
