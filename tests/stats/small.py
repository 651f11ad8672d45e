"""Corpora that are small enough to work out on paper."""

PAPER_YEARS = {"R": 1990, "O": 1995, "F": 2000, "A": 2001, "K": 2002, "L": 2020}
PAPER_EDGES = [tuple(edge) for edge in ("FR", "AF", "OR", "KR", "LR")]

# B sleeps until two works of 2000 cite it. Only one of them is then cited together with it.
_LATE = [f"late{i}" for i in range(4)]
_YEARS = {"B": 1990, "bystander": 2000, "prince": 2000, **dict.fromkeys(_LATE, 2001)}
WAKING = (
    _YEARS,
    [*((work, "B") for work in _YEARS if work != "B"), *((w, "prince") for w in _LATE[:3])],
)
