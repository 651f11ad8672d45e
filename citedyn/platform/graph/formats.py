"""The version of what is kept in the graph. `upgrade` opens the earlier one."""

STORE_FORMAT = 2
