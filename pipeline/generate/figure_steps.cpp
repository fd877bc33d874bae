#include <algorithm>

#include "base/path.hpp"
#include "codecs/png_reader.hpp"
#include "generate/steps.hpp"
#include "image/patch.hpp"

namespace spritebake::generate {
namespace {

using characters::Motion;
using characters::Move;
using extraction::Direction;
using Names = std::vector<std::string>;

/// Added to a body's prompt. Splitting a body into skin, tee and shorts relies on exactly these clothes.
constexpr const char* body_clothes = "bald, white tee, grey shorts, barefoot";
constexpr int portrait_side = 128;

Names strings_in(const Json& list) {
  Names strings;
  for (const Json& item : list.items()) strings.push_back(item.string());
  return strings;
}

/// The request for one move. The step has no `collect`, so it saves nothing unless the caller adds one.
Step move_step(const std::string& target, const Move& move, const Names& directions) {
  if (move.template_id.empty()) {
    throw Error({}, fmt::format("the move {} has no template to generate it from", in_quotes(move.name)),
                R"(give it one in "moves", such as {"template": "cross-punch"})");
  }
  JsonWriter request;
  request.object().member("template_animation_id", move.template_id).key("directions").list(directions);
  return {.payment = {.target = target,
                      .step = move.name == characters::walk_move ? move.name : "move " + move.name,
                      .estimate = static_cast<int>(directions.size())},
          .tickets = directions.size(),
          .endpoint = "/characters/animations",
          .request = [request] { return request; },
          .needs_character = true,
          .accept =
              [directions](const Json& reply, Payment& payment, Diagnostics& warnings) {
                payment.tickets = strings_in(reply.at("background_job_ids"));
                const Names started = strings_in(reply.at("directions"));
                for (const std::string& name : directions) {
                  // Not yet a failure: the character may have this move from an earlier request.
                  if (std::ranges::count(started, name) == 0)
                    warnings.warn({payment.target}, "no job was started for " + name);
                }
              }};
}

/// Downloads a finished character's images.
class CharacterImages {
 public:
  explicit CharacterImages(const Delivery& delivery)
      : service_(delivery.service), reply_(service_.get("/characters/" + url_escaped(delivery.payment.character))) {
    if (!is_finished(reply_->root(), service_))
      throw TryLater({}, "the character's images are not ready", "run the command again later");
  }

  Image standing(std::string_view direction) const {
    return decode_png(service_.download(reply_->root().at("rotation_urls").at(direction).string()));
  }

  /// Downloads a move's frames into `frames`, with names under `folder`. The folder's last name is the direction.
  /// `count` is the required number of frames, or 0 for any number.
  void add_move(const Move& move, const std::string& folder, size_t count, Art& frames) const {
    const Names urls = urls_of(move, file_name(folder), count);
    if (urls.empty() || (count > 0 && urls.size() != count)) {
      throw Unusable(fmt::format("the {} to the {} has {}{}", move.name, file_name(folder),
                                 count_of(urls.size(), "frame"), count > 0 ? fmt::format(", not {}", count) : ""));
    }
    for (size_t i = 0; i < urls.size(); ++i)
      frames.push_back(
          {join_path(folder, characters::frame_name(static_cast<int>(i))), decode_png(service_.download(urls[i]))});
  }

 private:
  /// The frame URLs of the animation that best matches the move. The service may name an animation by its template id,
  /// or by a prefix of that id.
  Names urls_of(const Move& move, std::string_view direction, size_t count) const {
    Names best;
    size_t best_fit = 0;
    for (const Json& animation : reply_->root().at("animations").items()) {
      const Json* type = optional_member(animation, "animation_type");
      const size_t likeness =
          type != nullptr && move.template_id.starts_with(type->string()) ? type->string().size() : 0;
      for (const Json& strip : animation.at("directions").items()) {
        const size_t fit = count == 0 ? likeness : 1 + (strip.at("frames").items().size() == count ? 1 + likeness : 0);
        if (strip.at("direction").string() != direction || fit == 0 || fit < best_fit) continue;
        best = strings_in(strip.at("frames"));
        best_fit = fit;
      }
    }
    return best;
  }

  Service& service_;
  Reply reply_;
};

Art collect_figure(const Delivery& delivery, Figure figure, const Motion& motion, const Names& directions) {
  const CharacterImages images(delivery);
  Art frames;
  for (const std::string& direction : directions) {
    frames.push_back({fmt::format("rotations/{}.png", direction), images.standing(direction)});
    for (const Move& move : std::span(motion.moves).subspan(1))
      images.add_move(move, join_path(move.home, direction), move.generated_frames, frames);
  }
  check_frame_sizes(frames, frames.front().image.width());
  const Rect window = common_window(frames);
  for (ArtFile& frame : frames) frame.image = crop(frame.image, window);
  if (window.w > body_side && figure == Figure::body) {
    delivery.warnings.warn({delivery.payment.target},
                           fmt::format("this body does not fit in {} px, so it is kept uncropped", body_side),
                           std::string(motion.if_body_is_large));
  }
  return frames;
}

/// Crops the new frames as the figure's others were cropped.
Art collect_move(const Delivery& delivery, const KnownFigure& figure, const Move& move) {
  const CharacterImages images(delivery);
  const Image standing = images.standing(name_of(figure.facing));
  Art frames;
  for (const std::string& folder : delivery.payment.parts) images.add_move(move, folder, 0, frames);
  check_frame_sizes(frames, standing.width());
  if (standing.size() == figure.standing.size()) return frames;
  const auto box_of = [](const Image& image) { return visible_box(image, rect_of(image.size())); };
  const Rect window = rect_of(figure.standing.size(), box_of(standing).corner())
                          .moved({-box_of(figure.standing).x, -box_of(figure.standing).y});
  for (ArtFile& frame : frames) {
    if (const Rect box = box_of(frame.image); intersect(box, window) != box) {
      delivery.warnings.warn({join_path(figure.folder, parent_of(frame.name))},
                             "this move reaches outside the figure's frames, and is cut off there",
                             "download the character's export from PixelLab to have all its frames uncropped");
    }
    frame.image = crop(frame.image, window);
  }
  return frames;
}

}  // namespace

bool is_finished(const Json& character, const Service& service) {
  const Json* status = optional_member(character, "status");
  if (status != nullptr && status->string() == "failed")
    throw Unusable("the character failed: " + service.reason_in(character));
  return (status == nullptr || status->string() == "completed") &&
         optional_member(character, "rotation_urls") != nullptr;
}

Task figure_steps(const std::string& target, const std::string& prompt, Figure figure, const Motion& motion) {
  const std::string description = figure == Figure::body ? prompt + ", " + body_clothes : prompt;
  // The request is built outside the braced initialiser below. If one member's initialiser throws, GCC 12 destroys the
  // earlier members twice.
  JsonWriter request = image_request(description, body_side);
  Names directions;
  for (const Direction direction : motion.directions) {
    if (motion.reads(direction)) directions.emplace_back(name_of(direction));
  }
  const bool has_diagonals = std::ranges::max(motion.directions) > Direction::west;
  Task task;
  task.push_back({.payment = {.target = target, .step = "character", .estimate = 1},
                  .endpoint = fmt::format("/create-character-with-{}-directions", has_diagonals ? 8 : 4),
                  .request = [request] { return request; },
                  .accept =
                      [](const Json& reply, Payment& payment, Diagnostics& warnings) {
                        payment.character = reply.at("character_id").string();
                        accept_ticket(reply, payment, warnings);
                      }});
  for (const Move& move : std::span(motion.moves).subspan(1)) task.push_back(move_step(target, move, directions));
  task.back().collect = [=](const Delivery& delivery) { return collect_figure(delivery, figure, motion, directions); };
  for (Step& step : task) step.payment.subject = to_hex(hash_of("figure", description));
  return task;
}

Task move_steps(const KnownFigure& figure, std::span<const characters::Strip> gaps, const Motion& motion) {
  Task task;
  for (size_t index = 1; index < motion.moves.size(); ++index) {
    Names directions;
    Names folders;
    for (const characters::Strip& gap : gaps) {
      if (gap.move != index) continue;
      directions.emplace_back(name_of(gap.direction));
      folders.push_back(gap.folder.path.substr(figure.folder.size() + 1));
    }
    if (directions.empty()) continue;
    const Move& move = motion.moves[index];
    Step& step = task.emplace_back(move_step(figure.folder, move, directions));
    step.payment.character = figure.character;
    step.payment.subject = to_hex(hash_of("moves", figure.character));
    step.payment.parts = std::move(folders);
    step.collect = [figure, move](const Delivery& delivery) { return collect_move(delivery, figure, move); };
  }
  return task;
}

Step portrait_step(const std::string& target, const std::string& prompt) {
  JsonWriter request = image_request(prompt, portrait_side);
  request.member("no_background", true);
  return {
      .payment = {.target = target, .step = "portrait", .estimate = 1, .subject = to_hex(hash_of("portrait", prompt))},
      .endpoint = "/create-image-pixen",
      .request = [request] { return request; },
      .collect =
          [](const Delivery& delivery) {
            Art art(1);
            art.front().image = read_wire_image(delivery.result->at("image"), delivery.service);
            return art;
          }};
}

}  // namespace spritebake::generate
