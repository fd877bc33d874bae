# Draws the sheet of tests/engines/pairs.py, as job.json describes it.
extends SceneTree

func _initialize():
    var job = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
    var view = SubViewport.new()
    view.size = Vector2i(job.width, job.height)
    view.transparent_bg = true
    view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
    root.add_child(view)
    for row in job.pairs.size():
        var folder = "res://out/%s/godot4/" % job.pairs[row].name
        for column in job.sprites.size():
            var sprite = Sprite2D.new()
            sprite.texture = load(folder + "sprites/%s.tres" % job.sprites[column])
            if job.pairs[row].premultiply:
                sprite.material = load(folder + "material.tres")
            sprite.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
            sprite.centered = false
            sprite.position = Vector2(column, row) * job.cell
            sprite.scale = Vector2.ONE * job.zoom
            view.add_child(sprite)
    await process_frame
    await RenderingServer.frame_post_draw
    view.get_texture().get_image().save_png("res://sheet.png")
    quit()
