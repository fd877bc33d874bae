#include "kinds/characters/doll.hpp"
#include "support/catch.hpp"
#include "support/test_project.hpp"

namespace spritebake::characters {
namespace {

constexpr Rect cap_area{13, 3, 14, 6};

class Dolls : public TestProject {
 public:
  explicit Dolls(SheetLayout layout = doll::layout) : layout_(std::move(layout)) {
    keys("");
    add_body("ada");
  }

  void keys(const std::string& more) { rule("dolls", R"({"kind": "characters", "source": "art",)" + more + "}"); }

  void add_body(const std::string& body) {
    const std::vector<Image> frames = doll::body({}, layout_);
    const std::vector<Pose> poses = layout_.poses();
    for (size_t i = 0; i < frames.size(); ++i) {
      const std::string_view direction = name_of(poses[i].direction);
      write(poses[i].column == 0 ? fmt::format("art/{}/rotations/{}.png", body, direction)
                                 : fmt::format("art/{}/walk4/{}/frame_{}.png", body, direction, poses[i].column - 1),
            frames[i]);
    }
  }

  void add_item(const std::string& id, const Rect& area) {
    const std::vector<Image> frames = doll::wearing(doll::body({}, layout_), area, layout_);
    const std::vector<Pose> poses = layout_.poses();
    for (size_t i = 0; i < frames.size(); ++i) {
      write(fmt::format("art/ada/items/{}/frame_{}.png", id,
                        static_cast<int>(poses[i].direction) * layout_.columns() + poses[i].column),
            frames[i]);
    }
  }

  Image sheet(const std::string& name) const { return read_image("out/dolls/ada/" + name + ".png"); }
  std::string complaints() { return said(bake("dolls")); }

 private:
  SheetLayout layout_;
};

TEST_CASE("a bake writes each body's sheets and lists them in the manifest") {
  Dolls dolls;
  dolls.add_body("bo");
  dolls.add_item("hat_cap", cap_area);
  dolls.keys(R"("slots": ["hat", "top"], "skin_tones": ["#C07A4B"])");
  dolls.bake_ok("dolls");

  for (const char* name : {"body", "skin_shade", "top_tee_shade", "bottom_shorts_shade", "hat_cap", "hat_cap_shade"}) {
    CHECK(dolls.sheet(name).size() == Size{5 * doll::cell, 3 * doll::cell});
  }
  CHECK(doll::at(dolls.sheet("top_tee_shade"), {}, {20, 20}) == shade_pixel(3));
  CHECK(doll::at(dolls.sheet("hat_cap"), {}, {20, cap_area.y - 1}) == doll::item_outline);

  const Json& section = dolls.manifest("dolls").at("characters");
  const Json& cap = section.at("items").at("hat_cap");
  CHECK(cap.at("slot").string() == "hat");
  CHECK(cap.at("z").number() == 0);
  CHECK(cap.at("bodies").items().size() == 1);
  CHECK(section.at("bodies").at("bo").at("items").items().empty());
  CHECK(section.at("skin_tones").items()[0].string() == "#c07a4b");
}

TEST_CASE("tops are clipped unless the rule says otherwise") {
  Dolls dolls;
  for (const char* id : {"top_sweater", "top_robe", "cape", "bottom_overalls"}) dolls.add_item(id, doll::robe);
  dolls.keys(R"("items": {"top_robe": {"clip": false}, "cape": {"slot": "top"}})");
  dolls.bake_ok("dolls");

  const auto is_long = [&](const std::string& id) {
    return doll::band_at(dolls.sheet(id + "_shade"), {}, {20, 31}) > 0;
  };
  CHECK_FALSE(is_long("top_sweater"));
  CHECK_FALSE(is_long("cape"));
  CHECK(is_long("top_robe"));
  CHECK(is_long("bottom_overalls"));
}

TEST_CASE("walks may have any length, and a shorter one leaves its last cells clear") {
  Dolls dolls(doll::walking(48, {6, 11, 2}));
  dolls.add_item("hat_cap", cap_area);
  dolls.bake_ok("dolls");

  const Image shades = dolls.sheet("hat_cap_shade");
  CHECK(shades.size() == Size{12 * 48, 3 * 48});
  CHECK(shades.at(2 * 48 + 20, 2 * 48 + 5) == shade_pixel(3));
  CHECK(shades.at(3 * 48 + 20, 2 * 48 + 5) == clear_pixel);
  CHECK(dolls.manifest("dolls").at("characters").at("bodies").at("ada").at("walk").at("east").number() == 11);
}

TEST_CASE("after an edit to a frame or a setting, the output is that of a clean bake") {
  Dolls dolls;
  dolls.add_item("top_robe", doll::robe);
  dolls.bake_ok("dolls");
  const Tree before = dolls.output("dolls");

  SECTION("a frame") { dolls.write("art/ada/items/top_robe/frame_0.png", doll::wearing(doll::body(), cap_area)[0]); }
  SECTION("the clip") { dolls.keys(R"("items": {"top_robe": {"clip": false}})"); }
  SECTION("the stand-in colour") { dolls.keys(R"("stand_in": "#0000ff")"); }
  dolls.bake_ok("dolls");
  CHECK(dolls.output("dolls").at("ada/top_robe_shade.png") != before.at("ada/top_robe_shade.png"));
  CHECK(differing(dolls.output("dolls"), dolls.clean_bake("dolls")).empty());
}

TEST_CASE("one run names every frame that is missing or of the wrong size") {
  Dolls dolls;
  dolls.add_item("hat_cap", cap_area);
  dolls.erase("art/ada/rotations/east.png");
  dolls.erase("art/ada/walk4/south/frame_1.png");
  dolls.erase("art/ada/walk4/north/frame_3.png");
  dolls.erase("art/ada/items/hat_cap/frame_7.png");
  dolls.write("art/ada/rotations/south.png", Image({32, 32}));
  dolls.write("art/ada/items/hat_cap/frame_2.png", Image({40, 41}));
  dolls.write("art/ada/items/hat_cap/frame_15.png", Image({40, 40}));
  dolls.write("art/notes/sketch.png", Image({40, 40}));

  const std::string complaints = dolls.complaints();
  for (const char* wanted : {
           "rotations/east.png: error: the standing frame that faces east is missing",
           "south/frame_1.png: error: frame 1 of the walk to the south is missing",
           "north/frame_3.png: error: frame 3 of the walk to the north is missing, though items have an edit of it",
           "hat_cap/frame_7.png: error: frame 1 of the walk to the east is missing",
           "rotations/south.png: error: this frame is 32x32, but this body's frames are 40x40",
           "hat_cap/frame_2.png: error: this frame is 40x41",
           "hat_cap/frame_15.png: error: the body has no such frame",
           "art/notes: error: this folder is no body",
       }) {
    CHECK_THAT(complaints, mentions(wanted));
  }
}

TEST_CASE("a direction with no walk is an error") {
  CHECK_THAT(Dolls(doll::walking(40, {4, 0, 4})).complaints(),
             mentions("walk4/east: error: the walk to the east is missing"));
}

TEST_CASE("one run names every mistake in the rule and in the items' names") {
  Dolls dolls;
  for (const char* id : {"cape", "top_tee", "hat_cap"}) dolls.add_item(id, cap_area);
  dolls.keys(R"("banding": "poled", "stand_in": "#808080", "palette": [], "slots": ["top", "hat", "top"],
                "items": {"hat_cup": {"clips": true}, "hat_cap": {"slot": "hats"}})");

  const std::string complaints = dolls.complaints();
  for (const char* wanted : {R"(did you mean "pooled")", "too dull", "this list is empty", "listed twice",
                             R"(no body has an item "hat_cup")", R"(did you mean "clip")", R"(did you mean "hat")",
                             R"(there is no slot "cape")", "top_tee_shade.png has the name of another"}) {
    CHECK_THAT(complaints, mentions(wanted));
  }
}

}  // namespace
}  // namespace spritebake::characters
