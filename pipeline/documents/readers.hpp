// The readers of painting programs' files, for the table in document.cpp. Each throws an Error with no position.
#pragma once

#include "documents/document.hpp"

namespace spritebake {

std::unique_ptr<Document> open_photoshop(std::string_view bytes, const ImageDecoder* named);
std::unique_ptr<Document> open_openraster(std::string_view bytes, const ImageDecoder* named);
std::unique_ptr<Document> open_krita(std::string_view bytes, const ImageDecoder* named);

}  // namespace spritebake
