// Deletes the memberships that are no more.
UNWIND $links AS number
MATCH ()-[link]->() WHERE id(link) = number
CALL (link) {
  DELETE link
} IN TRANSACTIONS OF 25000 ROWS
