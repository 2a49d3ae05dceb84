"""A run as the server keeps it. Nothing in this package knows of sockets or pages."""
