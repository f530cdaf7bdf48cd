"""What runs from inside a zipapp."""
