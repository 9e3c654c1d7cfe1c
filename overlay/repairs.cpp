#include "overlay/repairs.hpp"

#include <llvm/Support/FileSystem.h>

namespace cuferry::overlay {

Overlay repair_dialect(const Overlay& overlay, const Command& front_end, const std::string& overlay_path) {
  const std::string edits = overlay_path + ".edits";
  // Both passes must decide alike, as the marks are in the names of kernels.
  const bool marks_closures =
      llvm::any_of(overlay.words().keys(), [](llvm::StringRef word) { return word.starts_with("__nv_is_extended_"); });
  Overlay result = overlay;
  for (const Pass pass : {Pass::device, Pass::host}) {
    Command command = front_end;
    command.insert(command.end(), {pass == Pass::device ? "--cuda-device-only" : "--cuda-host-only", "-fsyntax-only",
                                   "-w", "-fplugin-arg-cuferry_edits-" + edits});
    if (marks_closures) command.emplace_back("-fplugin-arg-cuferry_edits-mark-closures");
    if (!run(command, overlay_path + ".front-end.log") || !llvm::sys::fs::exists(edits)) return overlay;
    const std::string records = read_file(edits);
    for (llvm::StringRef rest = records; !rest.empty();) {
      const auto [path, after_path] = rest.split('\0');
      const auto [text, after_text] = after_path.split('\0');
      result.replace(pass, path.str(), text.str());
      rest = after_text;
    }
  }
  if (marks_closures) result.flags.emplace_back("-D__CUFERRY_MARKED_CLOSURES__");
  return result;
}

}  // namespace cuferry::overlay
