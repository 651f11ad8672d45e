// The user's constraints on a $label.
SHOW CONSTRAINTS YIELD name, labelsOrTypes
WHERE labelsOrTypes[0] = $label
RETURN name
