"""The sample project's original pixel art, drawn from shapes. Light comes from the upper left."""
