// Tells functions from other braces by the tokens before them. No name is resolved.
#include "check/source/outline.hpp"

#include "check/source/expression.hpp"
#include "check/source/naming.hpp"

namespace cuferry::check {
namespace {

constexpr int longest_declaration = 64;

bool is_attribute(const Token& name) {
  return name.is_any({"__align__", "alignas", "__attribute__", "__launch_bounds__", "__declspec", "__cluster_dims__",
                      "__builtin_align__", "__maxnreg__", "decltype"});
}

/// The name of the function that `head` begins, or null if it begins something else.
const Token* function_name(Run head) {
  const Token* name = nullptr;
  for (const Token* token = head.data(); token < end_of(head); token = token->after()) {
    if (token->is("operator")) return token;
    if (name && token->is(":")) break;
    // What came before was a macro that stands for whole declarations.
    if (token->is_any({"namespace", "class", "struct", "enum"}) && name && !token[-1].is(">")) name = nullptr;
    if (token->is_called() && !is_attribute(*token) && !token->is("noexcept")) name = token;
    // A specialisation, or a lambda.
    if (token->is("(") && token[-1].is_any({">", "]"})) name = token;
  }
  return name;
}

/// Ends a template parameter's default at its closing bracket.
Run default_value(Run value) {
  for (const Token* token = value.data(); token < end_of(value) && !token->is("<"); token = token->after()) {
    if (token->is(">") && token[1].is_name() && (token[2].is_name() || token[2].is("("))) return {value.data(), token};
  }
  return value;
}

/// The b of `int a = 1, b = 2;`.
bool is_further_declarator(const Token& name) {
  if (!(&name)[-1].is(",")) return false;
  const Token* first = &name;
  for (int steps = 0; !first[-1].is(";") && !first[-1].opens(); ++steps) {
    if (steps == longest_declaration) return false;
    first = first[-1].partner();
    // A block ends a statement, and an initialiser does not.
    if (first->is("{") && !first->after()->is(",")) return first->after()->is_name() && first->after()[1].is_name();
  }
  return first->is_name() && is_declared_here(first[1]) && first[1].is_name();
}

/// `only_declarations` holds among parameters, and outside functions.
void note_write(const Token& name, const Token* block_end, bool only_declarations, Writes& writes) {
  if (!name.is_name() || name.is_member() || name.is("operator")) return;
  Write write{.name = &name, .block_end = block_end};
  const Token* next = &name + 1;
  if (next->is(".") && next[1].is_any({"x", "y", "z"})) {
    write.member = next[1].text;
    next += 2;
  }
  const bool is_declaration = is_declared_here(name) || is_further_declarator(name) ||
                              (only_declarations && (next->is("=") || (&name)[-1].is_any({"*", "&"})));
  const bool address_escapes = (&name)[-1].is("&") && (&name)[-2].is_any({"(", ","}) && next->is_any({",", ")"});
  if (next->is("=")) {
    write.kind = is_declaration ? Write::Kind::declaration : Write::Kind::assignment;
    write.value = default_value(expression_from(next[1]));
    if (!is_declaration && write.member.empty() && mentions(write.value, {name.text})) write.kind = Write::Kind::update;
  } else if (is_assignment(*next) || next->is_any({"++", "--"}) || (&name)[-1].is_any({"++", "--"}) ||
             (address_escapes && !is_declaration)) {
    write.kind = Write::Kind::update;
  } else if (is_declaration && next->is_any({"(", "{"}) && next->after()->is_any({";", ","})) {
    write.value = {next, next->after()};
  } else if (!is_declaration || !next->is_any({";", ",", ")", ">", "[", ":"})) {
    return;
  }
  writes[name.text].push_back(write);
}

void fill(Function& function) {
  std::vector<const Token*> block_ends{end_of(function.body) + 1};
  for (const Token& token : function.all()) {
    if (token.is("{") && token.opens()) block_ends.push_back(token.partner());
    if (&token == block_ends.back()) block_ends.pop_back();
    if (!token.is_name()) continue;
    if (&token != function.name) note_write(token, block_ends.back(), &token < function.body.data(), function.writes);
    const bool is_device_word = token.is_any({"__global__", "__device__", "threadIdx", "__syncthreads", "__shared__"});
    const bool is_warp_call = (token.is_called() || (&token)[1].is("<")) && is_warp_operation(token.text);
    function.runs_on_device |= is_device_word || (is_warp_call && token.text.starts_with("__"));
    function.uses_warps |= is_warp_call || (token.is("warpSize") && !token.is_member());
  }
}

}  // namespace

bool is_declared_here(const Token& name) {
  const Token* type = &name - 1;
  // `a * b` and `T* b` look alike, so a pointer is taken for one only where a declaration can start.
  if (type->is_any({"*", "&"})) {
    while (type->is_any({"*", "&"})) --type;
    return type->is_name() && (type[-1].is_name() || type[-1].is_any({";", "{", "}"})) && !type[-1].is("return");
  }
  return type->is_name() && !type->is_any({"return", "else", "do", "case", "throw", "new", "delete", "goto"});
}

Outline make_outline(const Lexed& file) {
  Outline outline;
  const Token* start = file.code.data();
  for (const Token* token = start; token < end_of(file.code); ++token) {
    if (!token->is_any({";", "{", "}"})) continue;
    const Run head{start, token};
    const Token* name = token->opens() ? function_name(head) : nullptr;
    if (name) {
      outline.functions.push_back({.name = name, .head = head, .body = {token, token->after()}});
      token = token->partner();
    } else {
      for (const Token* word = start; word < token; word = word->after())
        note_write(*word, nullptr, true, outline.globals);
    }
    start = token + 1;
  }
  for (const Macro& macro : file.macros) {
    if (!macro.takes_arguments) outline.globals[macro.name->text].push_back({.name = macro.name, .value = macro.body});
    Function function{
        .name = macro.name, .head = {macro.name, macro.body.data()}, .body = macro.body, .is_macro = true};
    for (const Token& parameter : macro.parameters) {
      if (parameter.is_name())
        function.writes[parameter.text].push_back({.name = &parameter, .block_end = end_of(macro.body)});
    }
    if (macro.body.size() > 1) outline.functions.push_back(std::move(function));
  }
  for (Function& function : outline.functions) fill(function);
  return outline;
}

}  // namespace cuferry::check
