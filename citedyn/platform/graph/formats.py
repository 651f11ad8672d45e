"""The version of what is kept in the graph. `upgrade` opens the earlier one."""

STORE_FORMAT = 2
# In a corpus's folder. It is no part of the format, and a dump leaves it out.
READ_CACHE = ".read-cache"
