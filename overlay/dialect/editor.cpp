#include "overlay/dialect/editor.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>

#include <algorithm>
#include <tuple>

#include "dialect/plugin/spaces.hpp"

namespace cuferry::overlay {
namespace {

namespace tok = clang::tok;
using clang::SourceLocation;

enum class Side { before, after };

// A point between two characters of a file.
struct Point {
  const clang::FileEntry* file;
  unsigned offset;
  Side side;

  auto operator<=>(const Point&) const = default;
};

struct Place {
  Point point;
  clang::FileID text;
  // The text between two places is that of the tokens between them only if this agrees. It lists the uses of
  // parameters through which an argument came, and then the file or the expansion that holds the place.
  std::vector<unsigned> path;
};

struct Span {
  Place from, to;
};

class Places {
 public:
  explicit Places(const dialect::Parse& parse)
      : sources_(parse.sema.SourceMgr), language_(parse.sema.LangOpts), seen_(parse.tokens.seen()) {}

  // Outermost first.
  std::vector<Place> beside(Position at, Side side) const {
    std::vector<Place> places;
    SourceLocation location = seen_[at].location;
    // The location of a _Pragma tells nothing of its end, so it is edited only as all that a macro gives.
    if (tok::isAnnotation(seen_[at].kind) && location.isMacroID()) {
      const clang::CharSourceRange use = sources_.getExpansionRange(location);
      const auto shares_use = [&](Position other) {
        return other < seen_.size() && sources_.getExpansionLoc(seen_[other].location) == use.getBegin();
      };
      if (shares_use(at - 1) || shares_use(at + 1)) return {};
      location = side == Side::before ? use.getBegin() : use.getEnd();
    }
    if (location.isValid()) collect(location, side, {}, places);
    return places;
  }

  std::vector<Span> spans(const Change& change) const {
    if (!change.first || !change.last) return {};
    const bool has_start = change.erases || !change.before.empty();
    const bool has_end = change.erases || !change.after.empty();
    std::vector<Span> spans;
    if (!has_start || !has_end) {
      for (const Place& place : has_start ? beside(*change.first, Side::before) : beside(*change.last, Side::after)) {
        spans.push_back({place, place});
      }
      return spans;
    }
    for (const Place& from : beside(*change.first, Side::before)) {
      for (const Place& to : beside(*change.last, Side::after)) {
        if (from.path == to.path) spans.push_back({from, to});
      }
    }
    return spans;
  }

  // Adds the number of tokens that lie beside each of the points.
  void count_tokens(std::map<Point, size_t>& counts) const {
    for (Position at = 0; at < seen_.size(); ++at) {
      for (const Side side : {Side::before, Side::after}) {
        for (const Place& place : beside(at, side)) {
          if (const auto count = counts.find(place.point); count != counts.end()) ++count->second;
        }
      }
    }
  }

 private:
  void collect(SourceLocation location, Side side, std::vector<unsigned> path, std::vector<Place>& places) const {
    const SourceLocation written = sources_.getSpellingLoc(location);
    const int length =
        side == Side::after ? static_cast<int>(clang::Lexer::MeasureTokenLength(written, sources_, language_)) : 0;
    if (SourceLocation use;
        location.isMacroID() &&
        (side == Side::before ? sources_.isAtStartOfImmediateMacroExpansion(location, &use)
                              : sources_.isAtEndOfImmediateMacroExpansion(location.getLocWithOffset(length), &use))) {
      collect(use, side, path, places);
    }
    if (sources_.isMacroArgExpansion(location)) {
      path.push_back(sources_.getImmediateExpansionRange(location).getBegin().getRawEncoding());
      return collect(sources_.getImmediateSpellingLoc(location), side, std::move(path), places);
    }
    const auto [text, offset] = sources_.getDecomposedLoc(written);
    if (const clang::FileEntry* file = editable(text)) {
      path.push_back(sources_.getFileID(location).getHashValue());
      places.push_back({{file, offset + length, side}, text, std::move(path)});
    }
  }

  // A vendor's compiler has a prelude of its own.
  const clang::FileEntry* editable(clang::FileID text) const {
    const auto [entry, is_new] = editable_.try_emplace(text, sources_.getFileEntryForID(text));
    if (is_new && entry->second && dialect::is_in_prelude(sources_, sources_.getLocForStartOfFile(text))) {
      entry->second = nullptr;
    }
    return entry->second;
  }

  const clang::SourceManager& sources_;
  const clang::LangOptions& language_;
  const std::vector<dialect::TokenFilter::Seen>& seen_;
  mutable llvm::DenseMap<clang::FileID, const clang::FileEntry*> editable_;
};

// One file's changes.
class Text {
 public:
  explicit Text(llvm::StringRef source) : source_(source), lexed_(dialect::lex(source)), blanked_(source) {}

  void change(const Change& change, unsigned from, unsigned to) {
    const long length = static_cast<long>(*change.last) - *change.first;
    // At one point, what ends comes before what begins, and the brackets nest.
    if (!change.before.empty()) insertions_.emplace(from, 1, change.erases ? 1 : -length, change.before);
    if (!change.after.empty()) insertions_.emplace(to, 0, length, change.after);
    if (change.erases) erase(from, to);
  }

  std::string result() const {
    std::string text;
    unsigned copied = 0;
    for (const auto& [offset, phase, depth, inserted] : insertions_) {
      const auto holds = [at = offset](const auto& range) { return range.first < at && at < range.second; };
      if (llvm::any_of(erased_, holds)) continue;
      text.append(blanked_, copied, offset - copied).append(" " + inserted + " ");
      copied = offset;
    }
    return text.append(blanked_, copied);
  }

 private:
  // Directives in the range stay, but for pragmas, which belong to the statements.
  void erase(unsigned from, unsigned to) {
    erased_.emplace_back(from, to);
    const auto is_inside = [&](const dialect::Token& token) { return from <= offset(token) && offset(token) < to; };
    for (const dialect::Token& token : llvm::make_filter_range(lexed_.code, is_inside)) blank(token);
    for (const dialect::Directive& directive : lexed_.directives) {
      const bool lies_inside = is_inside(directive.tokens.front());
      for (const dialect::Token& token : directive.tokens) {
        if (lies_inside ? directive.is("pragma") : is_inside(token)) blank(token);
      }
    }
  }

  void blank(const dialect::Token& token) {
    for (size_t at = offset(token); at < offset(token) + token.text.size(); ++at) {
      const llvm::StringRef rest = source_.substr(at);
      if (!rest.starts_with("\n") && !rest.starts_with("\\\n") && !rest.starts_with("\\\r")) blanked_[at] = ' ';
      if (rest.starts_with("\r")) blanked_[at] = '\r';
    }
  }

  size_t offset(const dialect::Token& token) const { return token.text.begin() - source_.begin(); }

  llvm::StringRef source_;
  dialect::LexedFile lexed_;
  std::string blanked_;
  std::set<std::tuple<unsigned, int, long, std::string>> insertions_;
  std::vector<std::pair<unsigned, unsigned>> erased_;
};

}  // namespace

std::optional<Position> Editor::start(SourceLocation location) const {
  const std::optional<Position> before = parse_.tokens.position_before(location);
  return before ? std::optional(*before + 1) : std::nullopt;
}

tok::TokenKind Editor::kind(Position at) const {
  return at < parse_.tokens.seen().size() ? parse_.tokens.seen()[at].kind : tok::eof;
}

llvm::StringRef Editor::spelling(Position at) const {
  const clang::SourceManager& sources = parse_.sema.SourceMgr;
  const SourceLocation written = sources.getSpellingLoc(parse_.tokens.seen()[at].location);
  return clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(written), sources, parse_.sema.LangOpts);
}

Position Editor::next(Position at) const {
  int depth = dialect::nesting_change(kind(at++));
  while (depth > 0 && kind(at) != tok::eof) depth += dialect::nesting_change(kind(at++));
  return at;
}

Position Editor::find(Position from, llvm::ArrayRef<tok::TokenKind> kinds) const {
  while (kind(from) != tok::eof && !llvm::is_contained(kinds, kind(from))) from = next(from);
  return from;
}

Position Editor::statement_start(Position at) const {
  while (!llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::eof}, kind(at - 1))) --at;
  return at;
}

std::optional<std::string> Editor::declaration(const clang::FunctionDecl& function,
                                               const std::string& attributes) const {
  const clang::FunctionTemplateDecl* pattern = function.getDescribedFunctionTemplate();
  const std::optional<Position> specifiers = start(function.getInnerLocStart());
  const std::optional<Position> first = pattern ? start(pattern->getBeginLoc()) : specifiers;
  const std::optional<Extent> parts = extent(function);
  if (!first || !specifiers || !parts) return std::nullopt;
  std::string text;
  for (Position at = *first; at < parts->tail; ++at) {
    if (at == specifiers) text += attributes + " ";
    if (kind(at) == tok::kw___attribute) {
      at = next(at + 1) - 1;
    } else if (kind(at) != tok::kw_inline) {
      text += spelling(at).str() + " ";
    }
  }
  return text;
}

std::optional<Editor::Extent> Editor::extent(const clang::FunctionDecl& function) const {
  const clang::FunctionTypeLoc type = function.getFunctionTypeLoc();
  const std::optional<Position> parameters_end = type ? end(type.getRParenLoc()) : std::nullopt;
  if (!parameters_end) return std::nullopt;
  const Position tail = find(*parameters_end, {tok::semi, tok::l_brace, tok::colon, tok::equal, tok::kw_try});
  if (kind(tail) == tok::semi) return Extent{tail, tail};
  if (kind(tail) != tok::l_brace && kind(tail) != tok::colon) return std::nullopt;
  // The body is the first pair of braces that does not initialize a member.
  Position after = next(find(tail, tok::l_brace));
  while (llvm::is_contained({tok::comma, tok::l_brace, tok::ellipsis}, kind(after))) {
    after = next(find(after, tok::l_brace));
  }
  return Extent{tail, after - 1};
}

std::optional<std::map<std::string, std::string>> Editor::files() const {
  const Places places(parse_);
  const auto key = [](const Change& change, const Span& span) {
    return std::tuple(span.from.point, span.to.point, change.before, change.after, change.erases);
  };
  std::map<Point, size_t> tokens;
  std::map<decltype(key({}, {})), size_t> requests;
  for (const Change& change : changes_) {
    for (const Span& span : places.spans(change)) {
      tokens[span.from.point];
      ++requests[key(change, span)];
    }
  }
  if (!tokens.empty()) places.count_tokens(tokens);

  const clang::SourceManager& sources = parse_.sema.SourceMgr;
  std::map<std::string, Text> texts;
  std::set<decltype(key({}, {}))> made;
  for (const Change& change : changes_) {
    const std::vector<Span> spans = places.spans(change);
    auto span = llvm::find_if(spans, [&](const Span& s) { return tokens[s.from.point] <= requests[key(change, s)]; });
    if (span == spans.end() && change.kind == Change::Kind::vital) return std::nullopt;
    if (span == spans.end() && change.kind == Change::Kind::harmless) span = spans.begin();
    if (span == spans.end() || !made.insert(key(change, *span)).second) continue;
    const std::string path = sources.getFileEntryRefForID(span->from.text)->getName().str();
    Text& text = texts.try_emplace(path, sources.getBufferData(span->from.text)).first->second;
    text.change(change, span->from.point.offset, span->to.point.offset);
  }
  std::map<std::string, std::string> files;
  for (const auto& [path, text] : texts) files[path] = text.result();
  return files;
}

}  // namespace cuferry::overlay
