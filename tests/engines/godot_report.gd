# Loads the resources that wanted.json lists and the script of the manual, and writes what it finds to report.json.
extends SceneTree

func numbers(rect):
    return [rect.position.x, rect.position.y, rect.size.x, rect.size.y]

func describe(texture):
    var facts = {
        "name": texture.resource_name, "size": [texture.get_width(), texture.get_height()],
        "region": numbers(texture.region), "margin": numbers(texture.margin), "page": null,
    }
    if texture.atlas:
        facts.page = texture.atlas.resource_path
        facts.page_size = [texture.atlas.get_width(), texture.atlas.get_height()]
    if texture.has_meta("pivot"):
        facts.pivot = [texture.get_meta("pivot").x, texture.get_meta("pivot").y]
    if texture.has_meta("borders"):
        facts.borders = texture.get_meta("borders")
    return facts

func describe_animations(resource):
    var animations = {}
    for name in resource.get_animation_names():
        var frames = []
        for index in resource.get_frame_count(name):
            frames.append(describe(resource.get_frame(name, index)))
        animations[name] = {"speed": resource.get_animation_speed(name), "frames": frames}
    return animations

func _initialize():
    var report = {"resources": {}}
    var file = File.new()
    file.open("res://wanted.json", File.READ)
    for path in parse_json(file.get_as_text()):
        var resource = load("res://" + path)
        if resource is AtlasTexture:
            report.resources[path] = describe(resource)
        elif resource is SpriteFrames:
            report.resources[path] = describe_animations(resource)
        else:
            report.resources[path] = resource.blend_mode == CanvasItemMaterial.BLEND_MODE_PREMULT_ALPHA

    var scene = load("res://snippet.gd").new()
    scene._ready()
    var walker = scene.get_child(1)
    report.snippet = [scene.get_child(0).texture.resource_name, walker.frames.get_frame_count(walker.animation)]
    scene.free()

    file.open("res://report.json", File.WRITE)
    file.store_string(to_json(report))
    file.close()
    quit()
