// atlas.lua: a module for LÖVE that makes a quad for each sprite, and draws sprites and animations.
#include "exports/escapes.hpp"
#include "exports/exporter.hpp"
#include "exports/regions.hpp"

namespace spritebake {
namespace {

/// LuaJIT allows 65,536 constants in a function, and each row counts as one.
/// Long lists are therefore spread over several functions.
constexpr size_t lua_rows_per_function = 10'000;

constexpr std::string_view love_functions = R"lua(
local Atlas = {}
Atlas.__index = Atlas

local function named(entries, kind, name)
  return entries[name] or error(("this atlas has no %s %q"):format(kind, tostring(name)), 3)
end

-- A mesh takes video memory, so it is made when the sprite is first drawn.
local function mesh_of(sprite)
  if sprite.vertices and not sprite.mesh then
    sprite.mesh = love.graphics.newMesh(sprite.vertices, "triangles", "static")
    sprite.mesh:setVertexMap(sprite.indices)
    sprite.mesh:setTexture(sprite.image)
  end
  return sprite.mesh
end

local function draw(atlas, sprite, dx, dy, x, y, r, sx, sy, ox, oy)
  if not sprite.quad then return end
  x, y, r, sx = x or 0, y or 0, r or 0, sx or 1
  sy = sy or sx
  ox = (ox or sprite.pivot_x * sprite.width) - sprite.offset_x - dx
  oy = (oy or sprite.pivot_y * sprite.height) - sprite.offset_y - dy
  local mesh = mesh_of(sprite)
  local is_turned = sprite.rotated and not mesh
  if is_turned and anticlockwise then
    r, sx, sy, ox, oy = r + math.pi / 2, sy, sx, oy, sprite.w - ox
  elseif is_turned then
    r, sx, sy, ox, oy = r - math.pi / 2, sy, sx, sprite.h - oy, ox
  end
  local mode, alpha = love.graphics.getBlendMode()
  local switch = atlas.premultiplied and alpha ~= "premultiplied"
  if switch then love.graphics.setBlendMode(mode, "premultiplied") end
  if mesh then
    love.graphics.draw(mesh, x, y, r, sx, sy, ox, oy)
  else
    love.graphics.draw(sprite.image, sprite.quad, x, y, r, sx, sy, ox, oy)
  end
  if switch then love.graphics.setBlendMode(mode, alpha) end
end

-- After the name come x, y, r, sx, sy, ox and oy, as if love.graphics.draw were given the untrimmed image.
function Atlas:draw(name, ...)
  draw(self, named(self.sprites, "sprite", name), 0, 0, ...)
end

-- The frame that an animation shows after so many seconds. One that has ended stays on its last.
function Atlas:frame(name, seconds)
  local animation = named(self.animations, "animation", name)
  if animation.plays and seconds * 1000 >= animation.plays * animation.ms then return animation[#animation] end
  local ms = seconds * 1000 % animation.ms
  for _, frame in ipairs(animation) do
    if ms < frame.ms then return frame end
    ms = ms - frame.ms
  end
  return animation[#animation]
end

function Atlas:draw_animation(name, seconds, ...)
  local frame = self:frame(name, seconds)
  draw(self, self.sprites[frame.sprite], frame.dx, frame.dy, ...)
end

local function each_row(parts, visit)
  for _, part in ipairs(parts) do
    for _, row in ipairs(part()) do visit(unpack(row)) end
  end
end

-- `folder` holds the pages. `settings` is passed to love.graphics.newImage.
local function load(folder, settings)
  local atlas = {pages = {}, maps = {}, sprites = {}, animations = {}, premultiplied = premultiplied, scale = scale}
  each_row(pages, function(file)
    table.insert(atlas.pages, love.graphics.newImage(folder .. "/" .. file, settings))
  end)
  -- For example, atlas.maps.normal[sprite.image] is the twin of a sprite's page. A map is data, so it is loaded linear.
  each_row(maps, function(name, page, file)
    atlas.maps[name] = atlas.maps[name] or {}
    atlas.maps[name][atlas.pages[page]] = love.graphics.newImage(folder .. "/" .. file, {linear = true})
  end)
  each_row(sprites, function(name, page, x, y, w, h, rotated, offset_x, offset_y, width, height, pivot_x, pivot_y, ...)
    local image = atlas.pages[page]
    atlas.sprites[name] = {
      image = image,
      quad = image and love.graphics.newQuad(x, y, rotated and h or w, rotated and w or h, image:getPixelDimensions()),
      w = w, h = h, rotated = rotated, offset_x = offset_x, offset_y = offset_y, width = width, height = height,
      pivot_x = pivot_x, pivot_y = pivot_y, borders = ... and {...}, boxes = {}, points = {},
    }
  end)
  each_row(marks, function(sprite, name, x, y, w, h)
    atlas.sprites[sprite][w and "boxes" or "points"][name] = {x = x, y = y, w = w, h = h}
  end)
  each_row(meshes, function(name, vertices, indices)
    local sprite = atlas.sprites[name]
    local width, height = sprite.image:getPixelDimensions()
    sprite.vertices, sprite.indices = {}, {}
    for x, y, u, v in vertices:gmatch("(%d+) (%d+) (%d+) (%d+)") do
      table.insert(sprite.vertices, {tonumber(x), tonumber(y), u / width, v / height})
    end
    for index in indices:gmatch("%d+") do table.insert(sprite.indices, index + 1) end
  end)
  each_row(frames, function(name, sprite, ms, dx, dy)
    local animation = atlas.animations[name] or {ms = 0}
    table.insert(animation, {sprite = sprite, ms = ms, dx = dx, dy = dy})
    animation.ms = animation.ms + ms
    atlas.animations[name] = animation
  end)
  each_row(repeats, function(name, count) atlas.animations[name].plays = count end)
  return setmetatable(atlas, Atlas)
end

return {load = load}
)lua";

std::string lua_string(std::string_view text) { return '"' + lua_escaped(text) + '"'; }

std::string lua_rows(std::string_view name, std::string_view columns, const std::vector<std::string>& rows) {
  std::string text = fmt::format("\n-- {}\nlocal {} = {{function() return {{\n", columns, name);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && i % lua_rows_per_function == 0) text += "} end, function() return {\n";
    text += fmt::format("  {{{}}},\n", rows[i]);
  }
  return text + "} end}\n";
}

std::string love_sprite(const Manifest::Entry& sprite) {
  const SpriteSettings& settings = sprite.own_settings();
  const Pivot pivot = settings.pivot.value_or(Pivot{});
  const Place& place = sprite.place;
  const Rect& box = sprite.box;
  std::string row = fmt::format("{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}", lua_string(sprite.name),
                                place.page + 1, place.at.x, place.at.y, box.w, box.h, place.rotated, box.x, box.y,
                                sprite.size.w, sprite.size.h, pivot.x, pivot.y);
  if (const auto& given = settings.borders)
    row += fmt::format(", {}, {}, {}, {}", given->left, given->top, given->right, given->bottom);
  return row;
}

/// Writes the table of boxes and points, and the table of meshes.
/// A mesh's numbers are written as strings, so that its row still counts as one LuaJIT constant.
std::string love_details(const Manifest& manifest) {
  std::vector<std::string> marks;
  std::vector<std::string> meshes;
  for (const Manifest::Entry& sprite : manifest.sprites) {
    const Marks& own = sprite.own_settings().marks;
    for (const auto& [name, box] : own.boxes)
      marks.push_back(
          fmt::format("{}, {}, {}, {}, {}, {}", lua_string(sprite.name), lua_string(name), box.x, box.y, box.w, box.h));
    for (const auto& [name, point] : own.points)
      marks.push_back(fmt::format("{}, {}, {}, {}", lua_string(sprite.name), lua_string(name), point.x, point.y));
    if (!sprite.mesh) continue;
    std::vector<std::string> vertices;
    for (const Point vertex : sprite.mesh->vertices) {
      const Point at = manifest.on_page(sprite, vertex);
      vertices.push_back(fmt::format("{} {} {} {}", vertex.x, vertex.y, at.x, at.y));
    }
    meshes.push_back(fmt::format(R"({}, "{}", "{}")", lua_string(sprite.name), join(vertices, ", "),
                                 indices_text(*sprite.mesh, " ")));
  }
  return lua_rows("marks", "sprite, name, x, y, and w and h for a box", marks) +
         lua_rows("meshes", "sprite, each vertex in the trimmed box and on the page, indices", meshes);
}

std::string love_module(const Manifest& manifest) {
  std::vector<std::string> pages;
  std::vector<std::string> sprites;
  std::vector<std::string> frames;
  pages.reserve(manifest.pages.size());
  sprites.reserve(manifest.sprites.size());
  for (const Manifest::Page& page : manifest.pages) pages.push_back(lua_string(page.file));
  for (const Manifest::Entry& sprite : manifest.sprites) sprites.push_back(love_sprite(sprite));
  for (const auto& [name, animation] : manifest.animations) {
    for (const Frame& frame : animation) {
      frames.push_back(
          fmt::format("{}, {}, {}, {}, {}", lua_string(name), lua_string(frame.sprite), frame.ms, frame.dx, frame.dy));
    }
  }

  std::string text = fmt::format(
      "-- Written by spritebake. The next bake undoes any edit.\nlocal premultiplied, scale, anticlockwise = {}, {}, "
      "{}\n",
      manifest.premultiply, manifest.scale, manifest.anticlockwise);
  text += lua_rows("pages", "file", pages);
  std::vector<std::string> maps;
  for (size_t page = 0; page < manifest.pages.size(); ++page) {
    for (const auto& [name, file] : manifest.pages[page].maps)
      maps.push_back(fmt::format("{}, {}, {}", lua_string(name), page + 1, lua_string(file)));
  }
  text += lua_rows("maps", "name, page, file", maps);
  text += lua_rows("sprites",
                   "name, page (0 if blank), x, y, w, h, rotated, offset, untrimmed size, pivot, any borders", sprites);
  text += love_details(manifest);
  text += lua_rows("frames", "animation, sprite, ms, dx, dy", frames);
  std::vector<std::string> repeats;
  for (const auto& [name, count] : manifest.repeats) repeats.push_back(fmt::format("{}, {}", lua_string(name), count));
  text += lua_rows("repeats", "animation, how often it plays", repeats);
  return text.append(love_functions);
}

}  // namespace

std::vector<ExportedFile> plan_love(const ExportRequest& request) {
  return {{request.main_file("atlas.lua"), [request] { return love_module(request.manifest); }}};
}

}  // namespace spritebake
