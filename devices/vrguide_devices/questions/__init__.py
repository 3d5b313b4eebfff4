"""Questions recognised and looked up by models, in a worker process."""
