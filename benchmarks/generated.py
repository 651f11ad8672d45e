"""Corpora of any size, made in seconds, with the structure that makes real ones hard.

They come from no model that citedyn fits, so they favour none.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.network import Network

FIRST_YEAR, YEARS, GROWTH = 1975, 50, 0.05
MEMORY_YEARS = 9  # attention to a publication falls by a factor of e in this time
FITNESS_SIGMA = 1.1
# Nested topics: (publications in one, share of references that stay in it, power on fitness).
# Outside their own topic only the fittest are known, which makes hubs.
LEVELS = ((100, 0.45, 0.8), (2_000, 0.3, 1.0), (40_000, 0.15, 1.4), (10**12, 0.1, 2.6))
COPIED_SHARE = 0.15  # references taken from the reference list of another, which close triangles
AUTHORS_EACH, WORKS_EACH = 3, 8  # on average, for a publication and for an author
CAREER_SHARE = 0.2  # of the corpus, in order of time, within which an author publishes
OUTSIDE_EACH = 0.5  # references to works that the corpus lacks, for a publication


def generate(publications: int, citations: int, seed: int = 0) -> Network:
    """A corpus of exactly this size over 50 years, with topics, hubs, growth and recency."""
    if citations > publications * (publications - 1) // 8:
        raise ValueError(f"{publications} publications are too few for {citations} citations")
    rng = np.random.default_rng(seed)
    elapsed = np.log1p(np.arange(publications) / publications * np.expm1(GROWTH * YEARS)) / GROWTH
    years = FIRST_YEAR + elapsed.astype(np.int32)
    place = rng.permutation(publications)
    log_fitness = rng.normal(0, FITNESS_SIGMA, publications)
    appetite = rng.gamma(2.0, size=publications) * np.exp(0.02 * elapsed)

    citing = cited = np.empty(0, np.int32)
    while len(citing) < citations:  # repeats are lost, so a dense corpus needs several rounds
        rate = appetite * (1.15 * (citations - len(citing)) + 100) / appetite.sum()
        drawn = [
            _cite_within(
                place // size,
                np.exp(power * log_fitness + elapsed / MEMORY_YEARS),
                rng.poisson(rate * share * (1 - COPIED_SHARE)),
                rng,
            )
            for size, share, power in LEVELS
        ]
        corpus = Network.from_edges(years, *np.hstack([(citing, cited), *drawn]))
        copies = _copy_references(corpus, int(rate.sum() * COPIED_SHARE), rng)
        corpus = Network.from_edges(years, *np.hstack([(corpus.citing, corpus.cited), copies]))
        citing, cited = corpus.citing, corpus.cited
    kept = np.ones(len(citing), bool)
    kept[rng.choice(len(citing), len(citing) - citations, replace=False)] = False
    return Network(corpus.years, citing[kept], cited[kept])


def generate_authors(publications: int, seed: int = 0) -> pa.Array:
    """(N,) bylines such as "Bakodi, Felu; Monari, Tesa", of whom a few write very much."""
    rng, people = np.random.default_rng(seed), max(publications * AUTHORS_EACH // WORKS_EACH, 1)
    sizes = 1 + rng.poisson(AUTHORS_EACH - 1, publications)
    when = np.repeat(np.arange(publications) / publications, sizes)
    output = np.cumsum(rng.lognormal(0, 1, people))
    drawn = (when * (1 - CAREER_SHARE) + rng.random(len(when)) * CAREER_SHARE) * output[-1]
    syllables = pa.array([a + b for a in "bdfgklmnprstvz" for b in "aeiou"])

    def names(length: int) -> pa.Array:
        parts = map(syllables.take, rng.integers(len(syllables), size=(length, people)))
        return pc.utf8_capitalize(pc.binary_join_element_wise(*parts, ""))

    full = pc.binary_join_element_wise(names(3), names(2), ", ").take(output.searchsorted(drawn))
    return pc.binary_join(pa.ListArray.from_arrays(np.append(0, sizes.cumsum()), full), "; ")


def generate_outside(ids: pa.Array, seed: int = 0) -> pa.Table:
    """Citations from these ids to works that are not among them, by Zipf's law."""
    rng, count = np.random.default_rng(seed), int(len(ids) * OUTSIDE_EACH)
    cited = pa.array((len(ids) ** rng.random(count)).astype(int)).cast(pa.string())
    citing = ids.take(rng.integers(len(ids), size=count))
    return pa.table({"citing": citing, "cited": pc.binary_join_element_wise("book", cited, "")})


def _cite_within(
    topic: np.ndarray, weight: np.ndarray, references: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """(2, E) citations to earlier members of the citer's topic, in proportion to their weight."""
    order = np.argsort(topic, kind="stable").astype(np.int32)
    before = np.concatenate([[0], np.cumsum(weight[order])])
    first = np.searchsorted(topic[order], topic[order])
    citer = np.repeat(np.arange(len(order)), references[order])
    low, high = before[first[citer]], before[citer]
    target = np.searchsorted(before, low + rng.random(len(citer)) * (high - low), "right") - 1
    return order[np.stack([citer, target])]


def _copy_references(corpus: Network, count: int, rng: np.random.Generator) -> np.ndarray:
    """(2, E) citations to a reference of a reference."""
    edge = np.sort(rng.integers(corpus.citation_count, size=count))
    edge = edge[corpus.references[corpus.cited[edge]] > 0]
    via = corpus.cited[edge]
    start = np.cumsum(corpus.references) - corpus.references
    return np.stack(
        [corpus.citing[edge], corpus.cited[start[via] + rng.integers(corpus.references[via])]]
    )
