// The rounding modes, as the translation of PTX passes them to the library.
#pragma once

namespace cuferry::lowering {

enum class Rounding {
  nearest_even,
  toward_zero,
  down,
  up,
  nearest_away,
  away,
  odd,  // an inexact result gets its last bit set, so that rounding it again to fewer bits does no harm
};

}  // namespace cuferry::lowering
