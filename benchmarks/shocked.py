"""Generated corpora in which the volume, topics and authors rise and fall by planted amounts."""

import numpy as np
import pandas as pd

import citedyn

FIRST_YEAR = 1990
_AGING = np.array([0.3, 1, 1, 0.9, 0.8, 0.65, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15])
_REFERENCES, _WORKS_PER_AUTHOR, _TOPICS = 10, 12, 30
_LOYALTY = 0.85  # the share of references that stay in their topic


def shocked_corpus(
    volume: float, topic: float, author: float, years: int = 20, each: int = 300, seed: int = 0
) -> citedyn.Corpus:
    """Each shock is a random walk in a logarithm, with this standard deviation a year.

    The volume's moves the length of reference lists, a topic's its output, and an author's the
    fitness of all their works. The column `lot` is a group that means nothing.
    """
    rng, size = np.random.default_rng(seed), years * each
    year, authors = np.repeat(np.arange(years), each), size // _WORKS_PER_AUTHOR

    def walks(step: float, count: int) -> np.ndarray:
        return np.exp(rng.normal(0, step, (years, count)).cumsum(axis=0))

    lengths, output, renown = walks(volume, 1)[:, 0], walks(topic, _TOPICS), walks(author, authors)
    topics = np.concatenate([rng.choice(_TOPICS, each, p=now / now.sum()) for now in output])
    wrote, fitness = rng.integers(authors, size=size), rng.lognormal(0, 0.7, size)
    edges = []
    for now in range(1, years):
        pool = np.flatnonzero((year <= now) & (year > now - len(_AGING)))
        weights = fitness[pool] * _AGING[now - year[pool]] * renown[now, wrote[pool]]
        citing = np.repeat(pool[-each:], rng.poisson(_REFERENCES * lengths[now], each))
        sought = np.where(rng.random(len(citing)) < _LOYALTY, topics[citing], -1)
        for each_topic in np.unique(sought):
            chances = weights * ((topics[pool] == each_topic) | (each_topic < 0))
            citers = citing[sought == each_topic]
            edges.append([citers, rng.choice(pool, len(citers), p=chances / chances.sum())])
    publications = pd.DataFrame({"id": np.arange(size).astype(str), "year": FIRST_YEAR + year})
    publications["authors"] = [[f"Author{number}, A."] for number in wrote]
    publications["author_ids"] = [[f"A{number}"] for number in wrote]
    publications["lot"] = rng.integers(size // 60, size=size)
    citations = pd.DataFrame(np.hstack(edges).T.astype(str), columns=["citing", "cited"])
    return citedyn.read(publications, citations, complete_through=FIRST_YEAR + years - 1)
