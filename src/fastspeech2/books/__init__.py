"""Long texts: reading EPUB, HTML and plain books, casting them, and narrating their chapters."""
