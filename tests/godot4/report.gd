# Draws the manual's snippet at each frame of its animation, and reports what the resources hold.
extends SceneTree

func _initialize():
    var view = SubViewport.new()
    view.size = Vector2i(64, 32)
    view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
    RenderingServer.set_default_clear_color(Color.BLUE)
    root.add_child(view)
    var scene = load("res://snippet.gd").new()
    view.add_child(scene)
    await process_frame

    var walker = scene.get_child(1)
    walker.pause()
    var frames = walker.sprite_frames
    var report = {"ms": [], "loop": frames.get_animation_loop("walk"), "names": []}
    for frame in frames.get_frame_count("walk"):
        report.ms.append(roundi(1000 * frames.get_frame_duration("walk", frame) / frames.get_animation_speed("walk")))
        walker.frame = frame
        await process_frame
        await RenderingServer.frame_post_draw
        view.get_texture().get_image().save_png("res://frame-%d.png" % frame)

    var shape = scene.get_child(0).texture
    report.borders = shape.get_meta("borders")
    report.pivot = [shape.get_meta("pivot").x, shape.get_meta("pivot").y]
    for file in DirAccess.get_files_at("res://out/units/godot4/sprites"):
        report.names.append(load("res://out/units/godot4/sprites/" + file).resource_name)
    report.normal = load("res://out/lit/godot4/sprites/shape.tres").atlas.normal_texture.resource_path
    FileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(report))
    quit()
