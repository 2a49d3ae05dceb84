"""The server, the pages and the command."""
