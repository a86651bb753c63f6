"""Reading text files and tables, and writing files safely."""
