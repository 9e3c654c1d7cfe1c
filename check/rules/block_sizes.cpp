// Launches whose block is above a bound, or leaves half of a 64-lane warp idle.
#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

constexpr long long wide_warp = 64;
constexpr long long largest_edge = 1 << 20;
constexpr int longest_alias_chain = 8;

constexpr std::ptrdiff_t most_member_writes = 32;
constexpr std::ptrdiff_t longest_configuration = 1000;

using Edges = std::array<Value, 3>;

struct Launch {
  const Token* kernel;
  Run grid;
  /// One expression, or one for each edge.
  std::vector<Run> block;
};

Edges edges_from(const std::vector<Run>& arguments, const Scope& scope, int depth = 0);

/// Of a number, `dim3(...)`, or a variable that holds either.
Edges edges_of(Run size, const Scope& scope, int depth) {
  if (size.size() > 2 && size[0].is("dim3")) size = size.subspan(1);
  if (!size.empty() && size[0].opens() && size[0].after() == end_of(size))
    return edges_from(split(inside(size[0])), scope, depth + 1);
  const Write* write = size.size() == 1 && size[0].is_name() ? scope.definition(size[0]) : nullptr;
  if (!write || depth > longest_alias_chain) return {scope.value(size), 1, 1};
  const bool is_default = write->value.empty() && write->name[-1].is_any({"dim3", ","}) && !write->name[1].is(")");
  Edges edges = is_default ? Edges{Value(), 1, 1} : edges_of(write->value, scope, depth + 1);
  const std::span<const Write> writes = scope.writes(size[0].text);
  const auto end = std::ranges::lower_bound(writes, size.data(), {}, &Write::name);
  for (const Write& later : std::span(end - std::min(end - writes.begin(), most_member_writes), end)) {
    if (later.member.empty() || (write->block_end && later.name < write->name)) continue;
    edges[later.member[0] - 'x'] = size.data() < later.block_end ? scope.value(later.value) : Value();
  }
  return edges;
}

Edges edges_from(const std::vector<Run>& arguments, const Scope& scope, int depth) {
  if (arguments.size() == 1) return edges_of(arguments[0], scope, depth);
  Edges edges{1, 1, 1};
  for (std::size_t axis = 0; axis < std::min(arguments.size(), edges.size()); ++axis)
    edges[axis] = scope.value(arguments[axis]);
  return edges;
}

Value thread_count(const std::vector<Run>& block, const Scope& scope) {
  long long threads = 1;
  for (const Value& edge : edges_from(block, scope)) {
    if (!edge || *edge <= 0 || *edge > largest_edge) return {};
    threads *= *edge;
  }
  return threads;
}

const Token* kernel_before(const Token& chevrons) {
  const Token* name = &chevrons - 1;
  for (int depth = 0; name->is_any({">", ">>"}) || depth > 0; --name) {
    if (name->is(";")) return nullptr;
    depth += name->is(">") + 2 * name->is(">>") - name->is("<");
  }
  return name->is_name() && !name->is("operator") ? name : nullptr;
}

const Token* kernel_in(Run argument) {
  const Token* name = nullptr;
  for (const Token& token : argument) {
    if (token.is("<") && !(&token)[-1].text.ends_with("_cast")) break;
    if (token.is_name()) name = &token;
  }
  return name;
}

/// The value in the last `configuration.blockDim = ...` before this use of the configuration.
Run configured_block(const Token& configuration, const Function& function) {
  const Token* first = &configuration - std::min(&configuration - function.body.data(), longest_configuration);
  for (const Token* token = &configuration; token > first; --token) {
    if (token->is(configuration.text) && token[2].is("blockDim") && token[3].is("=")) return expression_from(token[4]);
  }
  return {};
}

std::optional<Launch> launch_at(const Token& token, const Function& function) {
  const Token* next = &token + 1;
  if (token.is("<<<") || (token.is("<<") && next->is("<"))) {
    const Token* grid = token.is("<<<") ? next : next + 1;
    const Token* comma = end_of(expression_from(*grid));
    if (!comma->is(",")) return {};
    Run block = expression_from(comma[1]);
    const auto is_spaced_end = [](const Token& at) { return at.is(">>") && (&at)[1].is(">"); };
    block = {block.begin(), std::ranges::find_if(block, is_spaced_end)};
    return Launch{kernel_before(token), {grid, comma}, {block}};
  }
  if (!token.is_called()) return {};
  if (token.is_any({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"})) {
    const std::vector<Run> arguments = arguments_of(token);
    if (arguments.size() > 2) return Launch{kernel_in(arguments[0]), arguments[1], {arguments[2]}};
  }
  if (token.is_any({"cudaLaunchKernelEx", "cudaLaunchKernelExC"})) {
    const std::vector<Run> arguments = arguments_of(token);
    const Run block =
        arguments.size() > 1 && !arguments[0].empty() ? configured_block(arguments[0].back(), function) : Run();
    if (!block.empty()) return Launch{kernel_in(arguments[1]), {}, {block}};
  }
  if (token.is_any({"cuLaunchKernel", "cuLaunchCooperativeKernel"})) {
    const std::vector<Run> arguments = arguments_of(token);
    if (arguments.size() > 6) return Launch{nullptr, arguments[1], {arguments[4], arguments[5], arguments[6]}};
  }
  return {};
}

/// `declared` is the kernel's __launch_bounds__, if it has any.
std::optional<Hazard> judge_size(long long threads, std::optional<Value> declared, const Target& target) {
  const std::string count = std::to_string(threads);
  const std::string above = "a block of " + count + " threads is above ";
  if (threads > target.max_threads) {
    const std::string limit = std::to_string(target.max_threads);
    return Hazard{
        "block-size", {}, above + "the device's limit of " + limit, "launch at most " + limit + " threads a block"};
  }
  const std::string bounds = "write __launch_bounds__(" + count + ") on the kernel";
  if (declared) {
    if (!*declared || threads <= **declared) return {};
    return Hazard{
        "block-size", {}, above + "the kernel's __launch_bounds__(" + std::to_string(**declared) + ")", bounds};
  }
  const std::string remedy = bounds + ", or compile with --gpu-max-threads-per-block=" + count;
  if (threads > target.launch_bound) {
    return Hazard{
        "launch-bound", {}, above + "the default launch bound of " + std::to_string(target.launch_bound), remedy};
  }
  if (threads <= target.lowest_bound) return {};
  return Hazard{"launch-bound",
                {},
                above + "the default launch bound of " + std::to_string(target.lowest_bound) + " on " +
                    target.lowest_bound_target,
                remedy,
                "its bound is " + std::to_string(target.launch_bound)};
}

std::optional<Hazard> judge_waste(long long threads, Value blocks, const Target& target) {
  const long long idle = (wide_warp - threads % wide_warp) % wide_warp;
  // One thread, or one odd block, is a small job and not a choice of tuning.
  if (idle < wide_warp / 2 || threads == 1 || (blocks == 1 && idle != wide_warp / 2)) return {};
  return Hazard{"idle-lanes",
                {},
                "a block of " + std::to_string(threads) + " threads wastes " +
                    (idle == wide_warp / 2 ? "half" : "more than half") + " of a 64-lane warp",
                "launch a multiple of 64 threads, such as " + std::to_string(threads + idle),
                target.warp_size < wide_warp ? "its warps have " + std::to_string(target.warp_size) + " lanes" : ""};
}

}  // namespace

LaunchBounds find_launch_bounds(const std::vector<const File*>& files) {
  LaunchBounds bounds;
  for (const File* file : files) {
    for (const Function& function : file->outline.functions) {
      for (const Token& token : function.head) {
        // A macro that stands for the attribute hides the number.
        if (!token.is_name() || &token == function.name ||
            !(holds(token.text, "bounds") || holds(token.text, "BOUNDS")))
          continue;
        const bool shows_number = token.is("__launch_bounds__") && token.is_called();
        if (&token < function.name || shows_number)
          bounds[function.name->text] = shows_number ? expression_from((&token)[2]) : Run();
      }
    }
  }
  return bounds;
}

void check_block_sizes(const Function& function, const Scope& scope, const LaunchBounds& bounds, const Target& target,
                       Hazards& hazards) {
  for (const Token& token : function.body) {
    const std::optional<Launch> launch = launch_at(token, function);
    const Value threads = launch ? thread_count(launch->block, scope) : Value();
    if (!threads) continue;
    const auto bound = launch->kernel ? bounds.find(launch->kernel->text) : bounds.end();
    const auto declared =
        bound == bounds.end() ? std::nullopt : std::optional<Value>(std::in_place, scope.value(bound->second));
    for (auto hazard :
         {judge_size(*threads, declared, target), judge_waste(*threads, thread_count({launch->grid}, scope), target)}) {
      if (!hazard) continue;
      hazard->place = launch->block[0].front().text;
      hazards.push_back(std::move(*hazard));
    }
  }
}

}  // namespace cuferry::check
