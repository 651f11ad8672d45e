"""The version of what is kept in the graph. `upgrade` opens the earlier one."""

STORE_FORMAT = 2
# In a corpus's folder. These hold for one transaction of one store, and are no part of the format.
READ_CACHE, LAST_CHECK = ".read-cache", "checked.json"
