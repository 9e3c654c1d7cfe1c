// cuferry explain: each argument, what it became and why; then the commands.
#include "driver/commands/commands.hpp"
#include "driver/commands/json_output.hpp"
#include "driver/parse/parser.hpp"
#include "driver/plan/planner.hpp"
#include "driver/plan/selection.hpp"
#include "driver/plan/translation.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/maker.hpp"
#include "driver/toolkit/standard.hpp"
#include "driver/toolkit/survey.hpp"

namespace cuferry::driver {
namespace {

struct Explanation {
  std::string target;
  Words architectures;
  std::vector<Outcome> outcomes;
  Plan plan;
  /// Why there is no plan.
  std::string error;
  Variables sources;
};

std::string kind_name(Mapping::Kind kind) {
  switch (kind) {
    case Mapping::Kind::translated:
      return "translated";
    case Mapping::Kind::driver:
      return "handled by the driver";
    case Mapping::Kind::harmless:
      return "harmless";
    default:
      return "refused";
  }
}

void print_as_json(const Explanation& explanation) {
  auto arguments = nlohmann::json::array();
  for (const Outcome& outcome : explanation.outcomes) {
    arguments.push_back({{"argument", outcome.argument},
                         {"implied-by", outcome.implied_by},
                         {"outcome", kind_name(outcome.mapping->kind)},
                         {"flags", outcome.flags},
                         {"why", outcome.mapping->reason},
                         {"source", outcome.mapping->source}});
  }
  auto steps = nlohmann::json::array();
  for (const Step& step : explanation.plan.steps) {
    steps.push_back({{"name", step.name}, {"command", step.command}, {"after", step.after}});
  }
  print_json({{"version", 1},
              {"target", explanation.target},
              {"architectures", explanation.architectures},
              {"arguments", arguments},
              {"warnings", explanation.plan.warnings},
              {"commands", steps},
              {"sources", explanation.sources},
              {"error", explanation.error}});
}

void print_as_text(const Explanation& explanation) {
  std::string text = "Target " + explanation.target + ", for " + join(explanation.architectures, " ") + "\n\n";
  for (const Outcome& outcome : explanation.outcomes) {
    const Mapping& mapping = *outcome.mapping;
    text += outcome.argument + (outcome.implied_by.empty() ? "" : " (from " + outcome.implied_by + ")") + ": " +
            kind_name(mapping.kind) + "\n";
    for (const auto& [tool, flags] : outcome.flags) text += "    " + tool + ": " + display(flags) + "\n";
    if (!mapping.reason.empty()) text += "    " + mapping.reason + "\n";
    if (!mapping.source.empty()) text += "    source: " + mapping.source + "\n";
  }
  for (const std::string& warning : explanation.plan.warnings) text += "\nwarning: " + warning + "\n";
  for (const Step& step : explanation.plan.steps) text += "\n# " + step.name + "\n" + display(step.command) + "\n";
  if (!explanation.sources.empty()) text += "\nSources\n";
  for (const auto& [topic, source] : explanation.sources)
    text.append("    ").append(topic).append(": ").append(source) += '\n';
  print(text);
}

}  // namespace

int explain_command(const Home& home, Words words) {
  const bool as_json = take_json_flag(words);
  if (!words.empty() && words.front() == "nvcc") words.erase(words.begin());
  if (words.empty()) throw Error("usage: cuferry explain [--json] NVCC-ARGUMENTS...");
  Invocation invocation = parse(with_environment_flags(words));
  // Asking about a flag alone is fair.
  if (invocation.inputs.empty()) invocation.inputs.emplace_back("input.cu");
  Context context = survey(home, current_toolkit(home), invocation);
  adopt_needed_standard(invocation, context);
  context.intermediate_folder = TemporaryFolder::default_parent() / "cuferry-XXXXXX";

  const Selection selection = select_architectures(invocation, context);
  Explanation explanation{context.toolkit.target, selection.names, translate(invocation, context).outcomes};
  for (const Image& image : selection.images) {
    if (selection.names.empty()) explanation.architectures.push_back(image.name());
  }
  explanation.sources = context.toolchain.notes.sources;
  try {
    explanation.plan = make_plan(invocation, context);
  } catch (const Error& error) {
    explanation.error = error.what();
  }
  as_json ? print_as_json(explanation) : print_as_text(explanation);
  if (!explanation.error.empty()) throw Error(explanation.error);
  return 0;
}

}  // namespace cuferry::driver
