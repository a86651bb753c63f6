"""Long texts: dividing them into chapters."""
