"""One reader of numbers, dates and abbreviations, with a table for each language.

The Unicode CLDR gives the words for numbers, units and months. A table gives the rest.
"""
