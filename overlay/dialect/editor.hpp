// Turns changes to the tokens that the parser saw into changes to the text of files. Lines keep their numbers.
//
// A token that comes from a macro is written in several places: at the macro's use, in its body, or in an argument.
// A change goes to the outermost of them that serves no other token, or whose other tokens all get the same change.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "dialect/plugin/parse.hpp"
#include "dialect/plugin/spaces.hpp"

namespace cuferry::overlay {

using dialect::Position;

struct Change {
  enum class Kind {
    exact,     // it is left out if it would reach other tokens
    harmless,  // it may reach the other uses of a macro
    vital,     // other changes count on it, so without it none is made
  };

  std::optional<Position> first, last;
  std::string before, after;
  Kind kind = Kind::exact;
  bool erases = false;

  auto operator<=>(const Change&) const = default;
};

class Editor {
 public:
  explicit Editor(const dialect::Parse& parse) : parse_(parse) {}

  // The first and the last position of what begins and ends with the token at `location`.
  std::optional<Position> start(clang::SourceLocation location) const;
  std::optional<Position> end(clang::SourceLocation location) const { return parse_.tokens.position_of(location); }

  clang::tok::TokenKind kind(Position at) const;
  llvm::StringRef spelling(Position at) const;
  // The position after the token at `at`, and after all that it encloses if it is a bracket.
  Position next(Position at) const;
  // The first position from `from` on, outside of brackets that open there, that has one of `kinds`.
  Position find(Position from, llvm::ArrayRef<clang::tok::TokenKind> kinds) const;

  // The first position of the statement or declaration that holds `at`, if it has no braces before that.
  Position statement_start(Position at) const;

  // The parts of a function's declaration, after its name.
  struct Extent {
    Position tail;  // the semicolon, or whatever follows the declarator
    Position last;
  };
  std::optional<Extent> extent(const clang::FunctionDecl& function) const;

  // The function's declaration without its body and `inline`, and with `attributes` in place of its own.
  std::optional<std::string> declaration(const clang::FunctionDecl& function, const std::string& attributes) const;

  void add(Change change) { changes_.insert(std::move(change)); }
  void insert_before(std::optional<Position> at, std::string text, Change::Kind kind = Change::Kind::exact) {
    add({at, at, std::move(text), "", kind});
  }
  void insert_after(std::optional<Position> at, std::string text, Change::Kind kind = Change::Kind::exact) {
    add({at, at, "", std::move(text), kind});
  }
  void replace(std::optional<Position> first, std::optional<Position> last, std::string text,
               Change::Kind kind = Change::Kind::exact) {
    add({first, last, std::move(text), "", kind, true});
  }

  // By its path, the new text of each file that changes. Nothing if a vital change has no place.
  std::optional<std::map<std::string, std::string>> files() const;

 private:
  const dialect::Parse& parse_;
  std::set<Change> changes_;
};

std::string space_attributes(dialect::Spaces spaces);

// Each asks for the changes of one kind of construct.
void repair_spaces(const dialect::Parse& parse, Editor& editor);
void repair_statements(const dialect::Parse& parse, Editor& editor, bool marks_closures);

}  // namespace cuferry::overlay
