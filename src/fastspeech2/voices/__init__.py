"""Voice files, and the catalogue of the bundled ones."""
