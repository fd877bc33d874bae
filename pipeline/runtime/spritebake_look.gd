## Composes paper dolls and applies variants while a Godot 4 game runs. It gives the very pixels that the baker gives.
##
##     const Look = preload("res://out/heroes/spritebake_look.gd")
##     var heroes := Look.new("res://out/heroes")
##     $Hero.sprite_frames = heroes.sprite_frames({"body": "scout", "wear": {"top_jacket": "#c03030"}})
##
## A look that the atlas cannot draw gives null, and `error` then names what is missing.
##
## MIT licence; copyright the spritebake authors.
extends RefCounted

## The body's own garments. A look may colour them, and they are drawn under whatever else it wears.
const BASE_GARMENTS: Array[String] = ["top_tee", "bottom_shorts"]

var manifest: Dictionary
var error: String = ""

var _folder: String
## Caches the loaded sheets by path. A shade sheet is stored as one mask per band, and any other sheet as itself.
var _sheets: Dictionary = {}


## `folder` holds the atlas's manifest.json.
func _init(folder: String) -> void:
	_folder = folder
	manifest = load(folder.path_join("manifest.json")).data


## The direction of each row of a composed image, from the top.
func directions() -> Array:
	var section: Dictionary = manifest.characters
	return section.directions if section.has("moves") else section.directions + ["west"]


## Draws every frame of a look, with a row for each of `directions()` and a column for each frame. If the rule has
## moves, `move` is one of them, and by default "stand". If not, column 0 is the standing frame and the others are the
## walk.
func compose(look: Dictionary, move: String = "") -> Image:
	var section: Dictionary = manifest.characters
	if move == "" and section.has("moves"):
		move = section.moves[0].name
	var layers: Array = _layers(look, move)
	if error != "":
		return null
	var body: Dictionary = section.bodies[look.body]
	var cell: int = int(body.cell)
	var width: int = cell * int(body.moves[move].columns if move != "" else body.columns)
	var area := Rect2i(0, 0, width, cell * section.directions.size())
	var out := Image.create(width, cell * directions().size(), false, Image.FORMAT_RGBA8)
	var paint := Image.create(area.size.x, area.size.y, false, Image.FORMAT_RGBA8)
	for layer: Array in layers:
		var masks: Array = _masks(layer[0], layer.size() > 1)
		if error != "":
			return null
		for band: int in masks.size():
			if layer.size() > 1:
				paint.fill(_shade(Color.html(layer[1]), section.ramp[band]))
			out.blit_rect_mask(paint if layer.size() > 1 else masks[band], masks[band], area, Vector2i.ZERO)
	# The sheets of a rule with no moves have no row for west, which is east mirrored.
	for x: int in range(0, width if move == "" else 0, cell):
		var frame: Image = out.get_region(Rect2i(x, cell * section.directions.find("east"), cell, cell))
		frame.flip_x()
		out.blit_rect(frame, Rect2i(0, 0, cell, cell), Vector2i(x, area.size.y))
	return out


## The look's animations, named MOVE/DIRECTION as in "walk/east". Without moves they are "stand" and "walk".
func sprite_frames(look: Dictionary) -> SpriteFrames:
	var section: Dictionary = manifest.characters
	var plain: Array = [{"name": "stand", "frame_ms": 100, "repeat": 0}, {"name": "walk", "frame_ms": 100, "repeat": 0}]
	var frames := SpriteFrames.new()
	frames.remove_animation("default")
	for move: Dictionary in section.get("moves", plain):
		var image: Image = compose(look, move.name if section.has("moves") else "")
		if image == null:
			return null
		var texture := ImageTexture.create_from_image(image)
		var body: Dictionary = section.bodies[look.body]
		for row: int in directions().size():
			var direction: String = directions()[row]
			var columns: Array = [0]
			if section.has("moves"):
				columns = range(body.moves[move.name].frames[direction])
			elif move.name == "walk":
				columns = range(1, 1 + body.walk.get(direction, body.walk.east))
			var animation: String = move.name + "/" + direction
			frames.add_animation(animation)
			frames.set_animation_speed(animation, 1000.0 / move.frame_ms)
			frames.set_animation_loop(animation, move.repeat == 0)
			for play: int in maxi(int(move.repeat), 1):
				for column: int in columns:
					var frame := AtlasTexture.new()
					frame.atlas = texture
					frame.region = Rect2(Vector2(column, row) * body.cell, Vector2.ONE * body.cell)
					frames.add_frame(animation, frame)
	return frames


## A material that draws the atlas's sprites in the colours of one of the manifest's `variants`.
func material(variant_name: String) -> ShaderMaterial:
	error = ""
	if not manifest.get("variants", {}).has(variant_name):
		_refuse('the atlas has no variant "%s"' % variant_name)
		return null
	var variant: Dictionary = manifest.variants[variant_name]
	var tint := Color.html(variant.tint)
	var result := ShaderMaterial.new()
	result.shader = load(get_script().resource_path.get_base_dir().path_join("spritebake_recolor.gdshader"))
	result.set_shader_parameter("lookup", load(_folder.path_join(variant.lookup)))
	result.set_shader_parameter("row", int(variant.row))
	result.set_shader_parameter("tint", Vector4(tint.r, tint.g, tint.b, tint.a))
	result.set_shader_parameter("premultiplied", manifest.get("premultiply", false))
	return result


## A copy of the image in the colours of one of the manifest's `variants`.
static func recolor(image: Image, variant: Dictionary) -> Image:
	var swaps: Dictionary = {}
	for from: String in variant.get("swap", {}):
		swaps[Color.html(from).to_abgr32() & 0xFFFFFF] = Color.html(variant.swap[from]).to_abgr32()
	var tint: int = Color.html(variant.get("tint", "#ffffff")).to_abgr32()
	var data: PackedByteArray = _as_rgba(image).get_data()
	for at: int in range(0, data.size(), 4):
		var pixel: int = data.decode_u32(at)
		var swap: int = swaps.get(pixel & 0xFFFFFF, pixel | 0xFF000000)
		pixel = swap & 0xFFFFFF | _product(pixel, swap, 24)
		var alpha: int = _product(pixel, tint, 24)
		var color: int = _product(pixel, tint, 16) | _product(pixel, tint, 8) | _product(pixel, tint, 0)
		data.encode_u32(at, alpha | color if alpha != 0 else 0)
	return Image.create_from_data(image.get_width(), image.get_height(), false, Image.FORMAT_RGBA8, data)


## One channel of two pixels, multiplied.
static func _product(one: int, other: int, shift: int) -> int:
	@warning_ignore("integer_division")
	return (((one >> shift & 255) * (other >> shift & 255) + 127) / 255) << shift


static func _as_rgba(image: Image) -> Image:
	var copy: Image = image.duplicate()
	copy.clear_mipmaps()
	copy.convert(Image.FORMAT_RGBA8)
	return copy


## One shade band of a colour. It is computed in integer thousandths, since the manifest's floating-point values would
## round some halves down.
static func _shade(color: Color, band: Dictionary) -> Color:
	var shade := Color.BLACK
	for i: int in 3:
		var thousandths: int = roundi(color[i] * 255) * roundi(band.scale[i] * 1000) + roundi(band.add[i] * 1000)
		# An image cuts off the fraction of a channel, so a quarter of a level is added.
		shade[i] = (floori((thousandths + 500) / 1000.0) + 0.25) / 255.0
	return shade


func _refuse(message: String) -> Array:
	error = message
	push_error("spritebake: " + message)
	return []


## The layers of a look, from the bottom up. Each is [path], or [path, colour] for a shade sheet.
func _layers(look: Dictionary, move: String) -> Array:
	error = ""
	var section: Dictionary = manifest.characters
	var body_name: String = look.get("body", "")
	if not section.bodies.has(body_name):
		return _refuse('the atlas has no body "%s"' % body_name)
	var body: Dictionary = section.bodies[body_name]
	if move != "" and not body.get("moves", {}).has(move):
		return _refuse('the body "%s" has no move "%s"' % [body_name, move])
	var wear: Dictionary = section.base_colors.duplicate()
	wear.merge(look.get("wear", {}), true)

	var by_slot: Dictionary = {}
	var hidden: Array = []
	for id: String in wear:
		if id in BASE_GARMENTS or (wear[id] is bool and not wear[id]):
			continue
		if id not in body.items:
			return _refuse('the body "%s" has no item "%s"' % [body_name, id])
		var slot: String = section.items[id].slot
		if by_slot.has(slot):
			return _refuse('"%s" and "%s" are both in the slot "%s"' % [by_slot[slot], id, slot])
		by_slot[slot] = id
		hidden += section.items[id].get("hide", [])

	var first_tone: String = section.skin_tones[0] if section.skin_tones else "#ffffff"
	var layers: Array = [["skin", look.get("skin", first_tone)]]
	for id: String in BASE_GARMENTS:
		layers.append([id, wear[id]])
	layers.append(["body"])
	for slot: String in section.slots:
		if by_slot.has(slot) and slot not in hidden:
			var id: String = by_slot[slot]
			if section.items[id].get("colors") != "own":
				layers.append([id, wear[id]])
			layers.append([id])

	var folder: String = _folder.path_join(section.get("sheets_folder", "")).path_join(body_name).path_join(move)
	for layer: Array in layers:
		if layer.size() > 1 and not (layer[1] is String and Color.html_is_valid(layer[1])):
			return _refuse('"%s" takes a colour, such as "#c03030"' % layer[0])
		layer[0] = folder.path_join(layer[0] + ("_shade.png" if layer.size() > 1 else ".png"))
	return layers


func _masks(path: String, has_shades: bool) -> Array:
	if _sheets.has(path):
		return _sheets[path]
	if not ResourceLoader.exists(path):
		return _refuse("there is no sheet " + path)
	var sheet: Image = _as_rgba(load(path).get_image())
	var masks: Array = [sheet]
	if has_shades:
		masks = []
		for band: Dictionary in manifest.characters.ramp:
			masks.append(Image.create(sheet.get_width(), sheet.get_height(), false, Image.FORMAT_RGBA8))
		var used: Rect2i = sheet.get_used_rect()
		for y: int in range(used.position.y, used.end.y):
			for x: int in range(used.position.x, used.end.x):
				var pixel: Color = sheet.get_pixel(x, y)
				if pixel.a > 0:
					masks[roundi(pixel.r8 / manifest.characters.shade_step) - 1].set_pixel(x, y, Color.WHITE)
	_sheets[path] = masks
	return masks
