// The types of image file that art comes in. To read another, add a row to the table in decoders.cpp.
#pragma once

#include <string_view>

#include "base/text.hpp"
#include "image/image.hpp"

namespace spritebake {

struct ImageDecoder {
  /// As messages name the type.
  std::string_view name;
  /// In lower case, with their dots.
  Words extensions;
  /// What every such file starts with. Empty if the type has no signature.
  std::string_view signature;
  /// Throws an Error, with no position, that says what is wrong with the file. Null for a type that is known and not
  /// read.
  Image (*decode)(std::string_view file) = nullptr;
  /// The size in the header of a file that starts with these bytes, or 0x0 if there is none within the limits.
  Size (*declared_size)(std::string_view start) = nullptr;
};

/// The row that has the path's extension, or null.
const ImageDecoder* decoder_for_name(std::string_view path);

/// Whether files of this name are images that we read, and images that we do not.
bool is_read_image(std::string_view path);
bool is_unread_image(std::string_view path);

/// Both go by the file's first bytes, whatever its name.
Image decode_image(std::string_view file);
Size declared_image_size(std::string_view start);

}  // namespace spritebake
