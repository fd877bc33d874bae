# Saves the pixels that Godot 3 imported for each atlas of job.json, and where its sprites lie in them.
extends SceneTree

func _initialize():
    var file = File.new()
    file.open("res://job.json", File.READ)
    var job = parse_json(file.get_as_text())
    var corners = {}
    for pair in job.pairs:
        corners[pair.name] = []
        for sprite in job.sprites:
            var texture = load("res://out/%s/godot/sprites/%s.tres" % [pair.name, sprite])
            corners[pair.name].append([texture.region.position.x, texture.region.position.y])
            texture.atlas.get_data().save_png("res://%s.png" % pair.name)
    file.open("res://corners.json", File.WRITE)
    file.store_string(to_json(corners))
    file.close()
    quit()
