"""Where the words of a text fall in a recording, found by warping an engine's reading of it onto the sound."""
