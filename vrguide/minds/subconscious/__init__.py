"""What every character does without meaning to: his gaze, his nods, and how he stands while he waits."""
