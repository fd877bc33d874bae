// Prints the median time, in microseconds, that the runtime header takes over all frames of a look.
//
//   bench_compose BAKED_BODY_FOLDER ITEM...
#include <algorithm>
#include <chrono>

#include "base/limits.hpp"
#include "codecs/png_reader.hpp"
#include "platform/files.hpp"
#include "runtime/spritebake_look.hpp"

namespace spritebake {
namespace {

template <class Sheet>
Sheet load_sheet(const std::string& folder, const std::string& name) {
  const Image image =
      decode_png(read_file(system_disk(), folder + "/" + name + ".png", limits::image_file_bytes).bytes);
  return {&image.pixels().front().r, image.pixels().size()};
}

double median_microseconds(const std::string& folder, std::span<char*> ids) {
  using runtime::FixedSheet;
  using runtime::ShadeSheet;
  const runtime::Body body{
      load_sheet<ShadeSheet>(folder, "skin_shade"), load_sheet<ShadeSheet>(folder, "top_tee_shade"),
      load_sheet<ShadeSheet>(folder, "bottom_shorts_shade"), load_sheet<FixedSheet>(folder, "body")};
  std::vector<runtime::Item> items;
  for (const std::string id : ids) {
    items.push_back({load_sheet<ShadeSheet>(folder, id + "_shade"), load_sheet<FixedSheet>(folder, id)});
  }
  runtime::Look look{&body};
  for (const runtime::Item& item : items) look.wear.push_back({&item, {200, 60, 60}});

  std::vector<uint8_t> rgba(4 * body.fixed.pixels());
  std::vector<double> times(2001);
  for (double& time : times) {
    ++look.skin.r;
    const auto start = std::chrono::steady_clock::now();
    runtime::compose(look, rgba.data());
    asm volatile("" : : "r"(rgba.data()) : "memory");  // the pixels count as used
    time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace
}  // namespace spritebake

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a missing sheet may end a benchmark abruptly
  if (argc < 2) return 2;
  fmt::print("{:.1f}\n", spritebake::median_microseconds(argv[1], {argv + 2, argv + argc}));
}
