"""Corpora with authors, and their groups' measures as plain pandas has them."""

import numpy as np
import pandas as pd

_ANN, _BO, _CY = "Ann Lee", "Bo Zhu", "Cy Ode"
BY_HAND = (
    [
        {"id": id_, "year": year, "authors": authors, "venue": venue, "title": f"On {id_}"}
        for id_, year, authors, venue in [
            ("a", 2000, [_ANN, _BO], "Phys Rev"),
            ("b", 2000, [_ANN], "Phys Rev"),
            ("c", 2000, [_BO, _CY], "PHYS. REV."),
            ("d", 2001, [_ANN], "Nature"),
            ("e", 2001, [_CY], "Nature"),
            ("f", 2002, [_BO], None),
        ]
    ],
    [tuple(link) for link in ("da", "db", "dc", "ea", "eb", "fa", "fd")],
)


def random_corpus(size=600):
    """Ten years of two fields, one of which is cited more."""
    rng = np.random.default_rng(0)
    teams = [rng.choice(200, rng.integers(1, 5), replace=False) for _ in range(size)]
    works = pd.DataFrame({"id": [f"w{n:04}" for n in range(size)]}).assign(
        year=2000 + np.arange(size) * 10 // size,
        title=[f"On {['bones', 'pots', 'coins'][n % 3]}" for n in range(size)],
        authors=[[f"Given{a} Family{a}" for a in team] for team in teams],
        author_ids=[[f"id{a}" for a in team] for team in teams],
        institutions=[sorted({f"Place {a % 7}" for a in team}) for team in teams],
        venue=rng.choice(["A", "B", "C", None], size),
        field=np.tile(["x", "y"], size // 2),
        open=rng.random(size) < 0.3,
    )
    citing = np.repeat(np.arange(12, size), 4)
    cited = citing - 3 * rng.integers(1, citing // 3 + 1)
    kept = (cited % 2 == 0) | (rng.random(len(cited)) < 0.5)
    ids = works["id"].to_numpy()
    return works, pd.DataFrame({"citing": ids[citing[kept]], "cited": ids[cited[kept]]})


def with_pandas(corpus, by, fractional=False, memberships=None):
    """For a corpus whose works all have a year and a field. `memberships` is by work's id."""
    works = corpus.publications.set_index("id")
    works["citations"] = corpus.citations["cited"].value_counts().reindex(works.index, fill_value=0)

    def standing(peers):
        above = peers.rank(method="min", ascending=False) - 1
        tied = peers.transform(lambda counts: counts.map(counts.value_counts()))
        mean = peers.transform("mean").replace(0, np.nan)
        top = ((peers.transform("size") / 10 - above) / tied).clip(0, 1).where(mean.notna())
        return pd.DataFrame({"normalised_citations": works["citations"] / mean, "top10_share": top})

    fields, years = (works.groupby(keys)["citations"] for keys in (["year", "field"], "year"))
    means = standing(fields).where(fields.transform("size") >= 10, standing(years), axis=0)
    if memberships is None:
        memberships = (
            works[by].explode().dropna().astype(str).replace({"True": "true", "False": "false"})
        )
    rows = memberships.to_frame("group").join(works["citations"]).join(means)
    rows["publications"] = 1 / rows.groupby(level=0)["group"].transform("size") if fractional else 1
    rows = rows.reset_index(drop=True)

    def total(values):
        return (values * rows["publications"]).groupby(rows["group"]).sum()

    rank = rows.groupby("group")["citations"].rank(method="first", ascending=False)
    return pd.DataFrame(
        {
            "publications": total(1),
            "citations": total(rows["citations"]),
            "h_index": (rows["citations"] >= rank).groupby(rows["group"]).sum(),
            **{name: total(rows[name]) / total(rows[name].notna()) for name in means},
        }
    ).astype(float)
