"""The bundled props. They are built in milliseconds, so none is cached."""
