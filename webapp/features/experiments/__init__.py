"""The experiments page and command."""
