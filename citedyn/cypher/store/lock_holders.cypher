// The transactions that hold or await the lock on $name, or with null on any name. '*' is all.
SHOW TRANSACTIONS YIELD transactionId, metaData
WHERE metaData.citedyn_lock IN [coalesce($name, metaData.citedyn_lock), '*']
RETURN transactionId
