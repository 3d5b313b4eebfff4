"""Where the words of a text fall in a recording: an engine's reading of it is warped onto the sound."""
