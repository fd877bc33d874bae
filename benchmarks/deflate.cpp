// bench_deflate PAGE... sets our deflate beside libdeflate, and prints a row of Markdown for each.
// The pages are 32-bit PNG files that spritebake baked. Each compressor gets their bands as they were filtered there.
#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/deflate.hpp"
#include "codecs/png_format.hpp"
#include "codecs/png_reader.hpp"
#include "codecs/png_writer.hpp"
#include "platform/files.hpp"

namespace {

using namespace spritebake;

struct FilteredBand {
  /// The rows, and then the zeros that `deflate_pixel_rows` reads ahead.
  std::string padded;
  size_t row_size = 0;

  std::string_view rows() const { return {padded.data(), padded.size() - pixel_read_ahead}; }
};

/// False if the page is not 32-bit.
bool add_bands(std::string_view file, std::vector<FilteredBand>& bands) {
  const Size size = png_size(file);
  std::string stream;
  for (file.remove_prefix(png_signature.size()); file.size() >= 12; file = file.substr(12 + read_big_endian(file))) {
    if (file.substr(4, 4) == "IDAT") stream += file.substr(8, read_big_endian(file));
  }
  const size_t row_size = 1 + static_cast<size_t>(size.w) * sizeof(Rgba);
  std::string rows(row_size * static_cast<size_t>(size.h), '\0');
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), rows.data(), rows.size(), nullptr) !=
      LIBDEFLATE_SUCCESS)
    return false;
  const size_t band_size = row_size * static_cast<size_t>(band_rows(size.w));
  for (size_t at = 0; at < rows.size(); at += band_size)
    bands.push_back({rows.substr(at, band_size).append(pixel_read_ahead, '\0'), row_size});
  return true;
}

/// A band's time is the least of three tries, which leaves out most of what else the machine does.
template <class Deflate>
void print_row(std::string_view name, const std::vector<FilteredBand>& bands, Deflate deflated_size) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double, std::milli> time{};
  size_t bytes = 0;
  for (const FilteredBand& band : bands) {
    auto least = Clock::duration::max();
    size_t size = 0;
    for (int round = 0; round < 3; ++round) {
      const auto start = Clock::now();
      size = deflated_size(band);
      least = std::min(least, Clock::now() - start);
    }
    time += least;
    bytes += size;
  }
  fmt::print("| {} | {:.0f} ms | {:.2f} MB |\n", name, time.count(), static_cast<double>(bytes) / 1e6);
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): a benchmark may end abruptly
  std::vector<FilteredBand> bands;
  for (int i = 1; i < count; ++i) {
    if (add_bands(read_file(system_disk(), arguments[i], uint64_t{1} << 30).bytes, bands)) continue;
    fmt::print(stderr, "{}: this is not a 32-bit page\n", arguments[i]);
    return 1;
  }
  if (bands.empty()) return 2;
  print_row("spritebake", bands,
            [](const FilteredBand& band) { return deflate_pixel_rows(band.rows(), band.row_size).size(); });
  for (const int level : {1, 2, 4, 6, 9}) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    std::string out;
    print_row(fmt::format("libdeflate, level {}", level), bands, [&](const FilteredBand& band) {
      const std::string_view rows = band.rows();
      out.resize(libdeflate_deflate_compress_bound(compressor.get(), rows.size()));
      return libdeflate_deflate_compress(compressor.get(), rows.data(), rows.size(), out.data(), out.size());
    });
  }
}
