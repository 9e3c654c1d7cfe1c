// Replaces the inline PTX of one device pass by calls of C++ functions.
#pragma once

#include "overlay/overlay.hpp"
#include "overlay/process.hpp"
#include "overlay/ptx/functions.hpp"

namespace cuferry::overlay {

struct DevicePass {
  // Preprocesses with the overlay at `overlay_path`, into that name plus ".i".
  Command preprocess;
  std::string overlay_path;
  std::vector<std::string> vendor_folders;
  Hardware hardware;
  // How often the compiler may be asked for the constants of templates. One answer can hide the next.
  unsigned most_probes = 1;
};

// If the compiler cannot preprocess the source, the overlay stays as it is, and the compilation will say why.
Overlay translate_inline_ptx(const Overlay& overlay, const DevicePass& pass);

}  // namespace cuferry::overlay
