"""How written text is said: one kind of writing to a file, and a scanner that applies them.

A reading is lower-case words. A capital stands for that letter's name, and a comma for a pause.
"""
