// The notes are a header and then records, each a tag, a length and the content. From g++ 12 on, lengths count bytes
// and not words, strings are not padded to whole words, and the header has a checksum.
#include "driver/steps/coverage_notes.hpp"

#include <cstdint>
#include <cstring>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

constexpr std::uint32_t function_tag = 0x01000000;
constexpr std::uint32_t lines_tag = 0x01450000;
constexpr std::size_t word_size = 4;

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }
  std::string_view words(std::size_t count) {
    if (count * word_size > rest_.size()) throw Error("clang's notes for gcov end too early");
    const std::string_view taken = rest_.substr(0, count * word_size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::uint32_t word() {
    std::uint32_t value = 0;
    std::memcpy(&value, words(1).data(), word_size);
    return value;
  }
  std::string_view text() {
    const std::string_view padded = words(word());
    return padded.substr(0, padded.find('\0'));
  }

 private:
  std::string_view rest_;
};

struct Writer {
  void word(std::uint32_t value) { bytes.append(reinterpret_cast<const char*>(&value), word_size); }
  void sized(std::string content) {
    if (!counts_bytes) content.resize((content.size() + word_size - 1) / word_size * word_size);
    word(counts_bytes ? content.size() : content.size() / word_size);
    bytes += content;
  }
  void text(std::string_view value) { sized(value.empty() ? "" : std::string(value) + '\0'); }

  bool counts_bytes;
  std::string bytes;
};

std::string convert_record(std::uint32_t tag, Reader record, Writer content) {
  if (tag == function_tag) {
    // Its identifier and two checksums, its name, whether it is artificial, and its source.
    content.bytes += record.words(3);
    content.text(record.text());
    content.word(record.word());
    content.text(record.text());
  } else if (tag == lines_tag) {
    // A block, and then the numbers of its lines. A zero comes before the name of a source.
    content.word(record.word());
    while (!record.rest().empty()) {
      const std::uint32_t line = record.word();
      content.word(line);
      if (line == 0) content.text(record.text());
    }
  }
  return content.bytes.append(record.rest());
}

}  // namespace

std::string convert_coverage_notes(std::string_view notes, int gcc_major, const std::string& folder) {
  Reader reader(notes);
  Writer writer{.counts_bytes = gcc_major >= 12};
  // The magic word, the version and the stamp.
  writer.bytes += reader.words(3);
  if (writer.counts_bytes) writer.word(0);
  reader.text();
  writer.text(folder);
  writer.word(reader.word());
  while (const std::uint32_t tag = reader.word()) {
    writer.word(tag);
    writer.sized(convert_record(tag, Reader(reader.words(reader.word())), {writer.counts_bytes}));
  }
  // llvm-cov looks for this end.
  return writer.bytes.append(gcc_major == 0 ? 2 * word_size : 0, '\0');
}

}  // namespace cuferry::driver
