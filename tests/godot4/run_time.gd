# Does the jobs of tests/engines/run_time.py with the GDScript composer, and draws variants and nested sprites.
extends SceneTree

const Look = preload("res://out/heroes/spritebake_look.gd")

func save(name, bytes):
    FileAccess.open("res://results/%s" % name, FileAccess.WRITE).store_buffer(bytes)

func shoot(name, texture, zoom, material = null):
    var view = SubViewport.new()
    view.size = Vector2i(texture.get_size() * zoom)
    view.transparent_bg = true
    view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
    var sprite = Sprite2D.new()
    sprite.texture = texture
    sprite.material = material
    sprite.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR if zoom > 1 else CanvasItem.TEXTURE_FILTER_NEAREST
    sprite.centered = false
    sprite.scale = Vector2.ONE * zoom
    view.add_child(sprite)
    root.add_child(view)
    await process_frame
    await RenderingServer.frame_post_draw
    view.get_texture().get_image().save_png("res://results/%s.png" % name)
    view.queue_free()

func _initialize():
    DirAccess.make_dir_absolute("res://results")
    var composers = {"characters": Look.new("res://out/characters"), "heroes": Look.new("res://out/heroes")}
    var jobs = JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json"))
    for number in jobs.size():
        var composer = composers[jobs[number].atlas]
        var sheet = composer.compose(jobs[number].look, jobs[number].move)
        save(number, sheet.get_data() if sheet else composer.error.to_utf8_buffer())

    var lengths = {}
    for atlas in composers:
        var frames = composers[atlas].sprite_frames({"body": "scout"})
        for animation in frames.get_animation_names():
            lengths[atlas + "/" + animation] = frames.get_frame_count(animation)
    save("lengths", JSON.stringify(lengths).to_utf8_buffer())

    var flags = Look.new("res://out/flag")
    for name in flags.manifest.variants:
        save(name, Look.recolor(load("res://out/flag/page-0.png").get_image(), flags.manifest.variants[name]).get_data())
        await shoot(name, load("res://out/flag/godot4/sprites/flag.tres"), 1, flags.material(name))
    for name in load("res://out/nested/manifest.json").data.sprites:
        await shoot(name, load("res://out/nested/godot4/sprites/%s.tres" % name), 3)
    await shoot("frame", load("res://out/played/godot4/animations.tres").get_frame_texture("run", 1), 3)
    quit()
