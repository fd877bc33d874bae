// Draws a sprite in the colours of a variant. spritebake_look.gd makes a material of it, with `material(name)`.
// Colours are swapped by their exact values, so give the sprite the filter Nearest.
//
// MIT licence; copyright the spritebake authors.
shader_type canvas_item;

// The atlas's variants.png, and the variant's "row" and "tint" in the manifest.
uniform sampler2D lookup : filter_nearest;
uniform int row = 1;
uniform vec4 tint = vec4(1.0);
// Whether the atlas's pages are premultiplied.
uniform bool premultiplied = false;

varying vec4 own_color;

void vertex() {
	own_color = COLOR;
}

void fragment() {
	vec4 pixel = texture(TEXTURE, UV);
	// Premultiplying rounds colours, so a pixel matches the nearest lookup colour within that rounding error.
	float weight = premultiplied ? pixel.a : 1.0;
	float nearest = 0.6 / 255.0;
	vec4 swapped = vec4(pixel.rgb / max(weight, 0.001), 1.0);
	for (int x = 0; x < textureSize(lookup, 0).x; x++) {
		vec3 gap = abs(texelFetch(lookup, ivec2(x, 0), 0).rgb * weight - pixel.rgb);
		float widest = max(gap.r, max(gap.g, gap.b));
		if (widest < nearest) {
			nearest = widest;
			swapped = texelFetch(lookup, ivec2(x, row), 0);
		}
	}
	COLOR = vec4(swapped.rgb, swapped.a * pixel.a) * tint * own_color;
}
