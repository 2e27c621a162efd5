"""Builds .xnb files from images, sounds and data."""
