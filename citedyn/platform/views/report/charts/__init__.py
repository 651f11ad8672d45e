"""Charts as SVG that a phone shows with legible text."""
