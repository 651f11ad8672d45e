"""A yearly change as the pages and the report write it."""

# A group whose works all fall in one year has no rate to speak of, and its estimate is huge.
_MOST_SHOWN = 10


def percent_change(change: float, decimals: int) -> str:
    """
    >>> percent_change(0.052, 1), percent_change(7978.6, 1)
    ('+5.2%', 'over +1,000%')
    """
    if change > _MOST_SHOWN:
        return f"over {_MOST_SHOWN:+,.0%}"
    return f"{change:+.{decimals}%}".replace("-", "\N{MINUS SIGN}")
