"""One module for each request. Its `register` adds the handlers to a server."""
