"""Sets of one's own: editing, importing, exporting, and looking inside the weights."""
