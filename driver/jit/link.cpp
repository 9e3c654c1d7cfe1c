// Makes a module of PTX, of the IR that modules carry, and of relocatable objects.
#include "driver/jit/job.hpp"
#include "driver/jit/log.hpp"
#include "driver/parse/parser.hpp"

namespace cuferry::driver {

JitResult link_modules(const JitJob& job) {
  const jit::Message& request = job.request;
  const fs::path scratch = job.context.intermediate_folder;
  const Invocation invocation = parse(request.all("option"));
  Draft draft = draft_for(job, invocation);
  const Words paths = write_inputs(request.all("input"), scratch);
  const bool only_checks = request["action"] == "check";
  const ModuleFiles files{scratch / "linked.cubin", request["wants-ptx"].empty() ? "" : scratch / "linked.ptx"};
  only_checks ? plan_input_check(draft, paths.at(0)) : plan_run_time_link(draft, paths, files);

  std::string log;
  const int status = job.run(draft.plan, log);
  const Words names = request.all("input-name");
  for (std::size_t i = 0; i < paths.size(); ++i) log = with_all_replaced(log, paths[i], names.at(i));
  if (status != 0) return {jit::reply_of(jit::outcome::bad_input, log)};

  jit::Message reply = jit::reply_of(jit::outcome::done, log);
  if (!only_checks) reply.add("cubin", read_file(files.image));
  if (!files.text.empty()) reply.add("ptx", read_file(files.text));
  return {reply};
}

}  // namespace cuferry::driver
