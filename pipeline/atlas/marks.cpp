#include "atlas/marks.hpp"

#include <algorithm>

#include "atlas/settings.hpp"
#include "base/limits.hpp"

namespace spritebake {

void Marks::add(const Marks& other) {
  for (const auto& [name, box] : other.boxes) boxes[name] = box;
  for (const auto& [name, point] : other.points) points[name] = point;
}

Marks Marks::moved(Point by) const {
  Marks result = *this;
  for (auto& [name, box] : result.boxes) box = box.moved(by);
  for (auto& [name, point] : result.points) point = {point.x + by.x, point.y + by.y};
  return result;
}

Marks Marks::mirrored(int width) const {
  Marks result = *this;
  for (auto& [name, box] : result.boxes) box.x = width - box.right();
  for (auto& [name, point] : result.points) point.x = width - point.x;
  return result;
}

Marks Marks::stretched(Size from, Size to) const {
  const auto scaled = [&](Point p) {
    return Point{rounded_quotient(int64_t{p.x} * to.w, from.w), rounded_quotient(int64_t{p.y} * to.h, from.h)};
  };
  Marks result = *this;
  for (auto& [name, box] : result.boxes) {
    const Point first = scaled(box.corner());
    const Point last = scaled({box.right(), box.bottom()});
    box = {first.x, first.y, std::max(last.x - first.x, 1), std::max(last.y - first.y, 1)};
  }
  for (auto& [name, point] : result.points) point = scaled(point);
  return result;
}

Marks read_marks(const Json& object, int farthest) {
  Marks marks;
  for (const bool is_box : {true, false}) {
    const Json* table = object.find(is_box ? "boxes" : "points");
    if (table == nullptr) continue;
    if (table->members().size() > limits::marks)
      table->fail(fmt::format("a sprite has at most {} {}", limits::marks, table->key()));
    for (const Json& mark : table->members()) {
      if (mark.key().empty()) throw Error(mark.key_position(), "this needs a name");
      if (!mark.is_array() || mark.items().size() != (is_box ? 4U : 2U)) {
        mark.fail(is_box ? "a box is a list of four numbers" : "a point is a list of two numbers",
                  fmt::format("write [x, y{}] in pixels from the top left", is_box ? ", width, height" : ""));
      }
      const auto number = [&](size_t i) { return mark.items()[i].integer(i < 2 ? -farthest : 1, farthest); };
      if (is_box) marks.boxes[composed(mark.key())] = {number(0), number(1), number(2), number(3)};
      if (!is_box) marks.points[composed(mark.key())] = {number(0), number(1)};
    }
  }
  return marks;
}

void write_marks(JsonWriter& json, const Marks& marks) {
  if (!marks.boxes.empty()) {
    json.key("boxes").object();
    for (const auto& [name, box] : marks.boxes) json.key(name).list({box.x, box.y, box.w, box.h});
    json.end();
  }
  if (!marks.points.empty()) {
    json.key("points").object();
    for (const auto& [name, point] : marks.points) json.key(name).list({point.x, point.y});
    json.end();
  }
}

void put_marks(ByteWriter& out, const Marks& marks) {
  out.put(static_cast<uint32_t>(marks.boxes.size()), static_cast<uint32_t>(marks.points.size()));
  for (const auto& [name, box] : marks.boxes) out.put(name, box);
  for (const auto& [name, point] : marks.points) out.put(name, point);
}

Marks get_marks(ByteReader& in) {
  const auto boxes = in.get<uint32_t>();
  const auto points = in.get<uint32_t>();
  Marks marks;
  for (uint32_t i = 0; i < boxes + points; ++i) {
    const std::string name(in.text());
    if (i < boxes) marks.boxes[name] = in.get<Rect>();
    if (i >= boxes) marks.points[name] = in.get<Point>();
  }
  return marks;
}

}  // namespace spritebake
