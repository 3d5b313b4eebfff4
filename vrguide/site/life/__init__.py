"""`life.toml`: what a site's characters and props do of their own accord."""
