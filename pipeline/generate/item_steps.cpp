// An item is made by edit requests, which draw it onto a body's frames. One edit takes a limited number of frames, and
// keeps the design consistent only within them. So each later request starts with a frame that already wears the item,
// and the result for that frame is dropped. An edit also needs at least two frames, so a single frame is sent twice.
#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "base/path.hpp"
#include "extraction/mannequin.hpp"
#include "generate/steps.hpp"

namespace spritebake::generate {
namespace {

using Parts = std::vector<std::string>;

/// The estimated cost of one edit, in generations. It is the top of the reported range.
constexpr int item_estimate = 20;

size_t frames_in_an_edit(int side) { return side < 16 || side > 256 ? 0 : side <= body_side ? 16 : side <= 80 ? 9 : 4; }

/// The model follows a colour's name better than its digits.
std::string color_words(Rgba color) {
  constexpr std::array names{"red",  "orange", "yellow", "lime green", "green",   "spring green",
                             "cyan", "azure",  "blue",   "violet",     "magenta", "pink"};
  const auto nearest = static_cast<size_t>((extraction::hue(color) + 360 + 15) / 30) % names.size();
  return fmt::format("bright pure {} ({})", names[nearest], to_hex(color));
}

std::string description_of(const ItemOrder& order) {
  const std::string color = color_words(order.settings.stand_in);
  if (order.settings.colors == extraction::ItemColors::stand_in)
    return fmt::format("Give the character {}, drawn in {}. Change nothing else.", order.prompt, color);
  return fmt::format("Give the mannequin {}, in its real colours. The mannequin stays {}. Change nothing else.",
                     order.prompt, color);
}

/// Extracts the frames from an edit's result. `planned` names them if the ledger entry lists no parts.
Art collect_item(const Delivery& delivery, const Parts& planned, int side) {
  const Parts& parts = delivery.payment.parts.empty() ? planned : delivery.payment.parts;
  const Rect window = delivery.payment.window.empty() ? Rect{0, 0, side, side} : delivery.payment.window;
  const std::span<const Json> images = delivery.result->at("last_response").at("images").items();
  if (images.size() != parts.size())
    throw Unusable(fmt::format("{} came back, not {}", count_of(images.size(), "frame"), parts.size()));
  Art frames;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].empty()) frames.push_back({parts[i], read_wire_image(images[i], delivery.service)});
  }
  check_frame_sizes(frames, window.w);
  for (ArtFile& frame : frames) frame.image = crop(frame.image, {-window.x, -window.y, side, side});
  return frames;
}

/// Makes the steps of one order.
class ItemRequests {
 public:
  ItemRequests(ItemOrder order, const Rect& window)
      : subject_(item_subject(order)), start_(image_request(description_of(order), window.w)), window_(window) {
    if (order.settings.colors == extraction::ItemColors::own) {
      const extraction::Mannequin mannequin(order.settings.stand_in);
      for (ArtFile& frame : order.frames) frame.image = mannequin.painted(frame.image);
    }
    if (const auto there = std::ranges::find(order.is_there, true); there != order.is_there.end())
      dressed_ = order.frames[static_cast<size_t>(there - order.is_there.begin())].name;
    order_ = std::make_shared<const ItemOrder>(std::move(order));
  }

  const ItemOrder& order() const { return *order_; }
  /// Whether some frame will already wear the item when the next request is sent.
  bool has_dressed_frame() const { return !dressed_.empty(); }

  Step next(std::string name, Parts parts) {
    if (has_dressed_frame()) parts.insert(parts.begin(), "");
    if (parts.size() == 1) parts.emplace_back();
    Step step{.payment = {.target = order_->target,
                          .step = std::move(name),
                          .estimate = item_estimate,
                          .subject = subject_,
                          .parts = parts,
                          .window = window_},
              .endpoint = "/edit-animation-v2",
              .request = [parts, *this] { return request(parts); },
              .accept = accept_ticket,
              .collect = [parts, side = order_->frames.front().image.width()](
                             const Delivery& delivery) { return collect_item(delivery, parts, side); }};
    if (!has_dressed_frame() && !parts.empty()) dressed_ = parts.front();
    return step;
  }

 private:
  JsonWriter request(const Parts& parts) const {
    JsonWriter json = start_;
    json.member("no_background", true).key("frames").array();
    for (const std::string& part : parts) {
      const std::string& name = part.empty() ? parts.front() : part;
      const Image frame =
          name.empty() ? order_->read(dressed_) : std::ranges::find(order_->frames, name, &ArtFile::name)->image;
      write_image(json.object().key("image"), crop(frame, window_));
      write_square(json.key("size"), window_.w);
      json.end();
    }
    json.end();
    return json;
  }

  std::string subject_;
  JsonWriter start_;
  Rect window_;
  std::shared_ptr<const ItemOrder> order_;
  /// The name of the dressed frame that later requests include as a reference for the design.
  std::string dressed_;
};

/// The names of the order's frames that a pending entry will deliver. An entry with no list of parts covers standing
/// and walking in three directions. An entry recorded before the rule had "moves" lists those frames by number.
Parts parts_of(const Payment& entry, const ItemOrder& order, const characters::Motion& motion) {
  const auto lists = [&](const std::string& name) { return std::ranges::count(entry.parts, name) > 0; };
  Parts parts;
  int number = 0;
  for (size_t i = 0; i < order.frames.size(); ++i) {
    const extraction::Pose pose = order.poses[i];
    const bool is_plain = pose.direction < extraction::Direction::west &&
                          (pose.move == 0 || motion.moves[pose.move].name == characters::walk_move);
    const bool has_number = is_plain && (entry.parts.empty() || lists(characters::frame_name(number++)));
    if (has_number || lists(order.frames[i].name)) parts.push_back(order.frames[i].name);
  }
  return parts;
}

}  // namespace

std::string item_subject(const ItemOrder& order) {
  return to_hex(hash_of("item", description_of(order), bytes_of(order.frames.front().image.pixels())));
}

Task item_steps(ItemOrder order, std::span<const Payment> pending, const characters::Motion& motion) {
  const Rect window = common_window(order.frames);
  const size_t most = frames_in_an_edit(window.w);
  if (most == 0 || (!motion.is_made_in_parts && window.w > body_side && order.frames.size() > most)) {
    throw Error({parent_of(parent_of(order.target))},
                fmt::format("this body has {} frames of {} px, and one edit takes {} of that size", order.frames.size(),
                            window.w, most),
                most == 0 ? "give it frames of 16 to 256 px"
                          : R"(add "moves": ["walk"] to the rule, which shares an item out among several requests)");
  }
  ItemRequests requests(std::move(order), window);
  const ItemOrder& all = requests.order();
  Task task;
  std::set<std::string> covered;
  for (const Payment& entry : pending) {
    Parts parts = parts_of(entry, all, motion);
    covered.insert(parts.begin(), parts.end());
    if (!parts.empty()) task.push_back(requests.next(entry.step, std::move(parts)));
  }
  Parts missing;
  for (size_t i = 0; i < all.frames.size(); ++i) {
    if (!all.is_there[i] && !covered.contains(all.frames[i].name)) missing.push_back(all.frames[i].name);
  }
  for (std::span<const std::string> rest = missing; !rest.empty();) {
    const bool is_first = !requests.has_dressed_frame() && pending.empty();
    const auto some = rest.first(std::min(rest.size(), most - (requests.has_dressed_frame() ? 1 : 0)));
    task.push_back(requests.next(is_first ? first_item_step : "item " + some.front(), {some.begin(), some.end()}));
    rest = rest.subspan(some.size());
  }
  return task;
}

}  // namespace spritebake::generate
