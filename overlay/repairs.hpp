// Asks cuferry's own front end for the edits that make a stock clang accept a source.
#pragma once

#include "overlay/overlay.hpp"
#include "overlay/process.hpp"

namespace cuferry::overlay {

// `front_end` parses the source for either pass. If it cannot, the overlay stays as it is.
Overlay repair_dialect(const Overlay& overlay, const Command& front_end, const std::string& overlay_path);

}  // namespace cuferry::overlay
