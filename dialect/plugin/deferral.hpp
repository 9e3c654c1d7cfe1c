// Keeps clang from judging calls across execution spaces while a file is parsed.
#pragma once

#include <functional>

namespace clang {
class Sema;
}

namespace cuferry::dialect {

// From now on clang only notes the errors that depend on where a function runs. `when_parsed` is called once all is
// parsed and instantiated, just before clang reports those notes that are left.
void defer_errors_about_sides(clang::Sema& sema, std::function<void()> when_parsed);

}  // namespace cuferry::dialect
