"""Making and changing a site: importing, drafting and saving. Nothing here draws."""
