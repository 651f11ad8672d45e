"""A manuscript's reference list: reading its entries, and finding them in a corpus."""
