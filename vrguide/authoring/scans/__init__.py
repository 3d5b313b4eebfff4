"""A curator's model, in any common format, becomes a site's .glb. See `importing.import_scan`."""
