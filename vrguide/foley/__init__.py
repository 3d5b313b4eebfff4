"""Sound effects, synthesised from noise and resonances. Baking is apart from playing."""
