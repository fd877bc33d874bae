#include "atlas/shape.hpp"

#include "base/stored.hpp"

namespace spritebake {
namespace {

std::string encoded(const Mesh& mesh, const Mask& visible) {
  ByteWriter out;
  put_all<Point>(out, mesh.vertices);
  put_all<uint16_t>(out, mesh.triangles);
  put_all<uint64_t>(out.put(visible.size()), visible.words());
  return out.take();
}

}  // namespace

std::string find_shape(const Image& pixels, const ShapeRequest& request) {
  Mask visible = visible_pixels(pixels);
  if (request.stored != rect_of(pixels.size())) visible = crop(visible, request.stored);
  const int margin = request.margin;
  const Mesh mesh =
      request.vertices == 0 ? box_mesh(visible.size())
      : margin == 0         ? cover(visible, request.vertices)
                    : cover(crop(spread(visible, margin), rect_of(visible.size(), {margin, margin})), request.vertices);
  return request.nests != 0 ? encoded(mesh, visible) : encoded(mesh, {});
}

std::string encode_shape(const SharedShape& shape) { return shape ? encoded(shape->mesh, shape->visible) : ""; }

SharedShape decode_shape(std::string_view bytes) {
  if (bytes.empty()) return nullptr;
  ByteReader in(bytes);
  return std::make_shared<const Shape>(Shape{
      {get_all<Point>(in), get_all<uint16_t>(in)}, Mask{in.get<Size>(), get_all<uint64_t>(in)}, hash_bytes(bytes)});
}

}  // namespace spritebake
