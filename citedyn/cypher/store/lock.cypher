// Claims the $names, in order, until this transaction is rolled back.
UNWIND $names AS name
CREATE (:CitedynLock {name: name})
