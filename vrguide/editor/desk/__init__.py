"""What the editor's panels do, apart from how they are drawn. Nothing here imports imgui."""
