"""A module for each protocol that the server speaks."""
