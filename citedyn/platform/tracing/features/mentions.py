"""How often, where and how each entry is mentioned."""

import numpy as np

from citedyn.platform.tracing.features import cues
from citedyn.platform.tracing.features.contexts import FLAGS, Context, read_flags
from citedyn.platform.tracing.tei.document import Document

_MAIN_SECTIONS = ("introduction", "related", "background", "method", "experiments")


def mention_features(
    document: Document, contexts: list[Context], sections: list[str]
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """(entries,) for each name, and (entries, details) each cue in each of the main sections."""
    size = len(document.entries)
    entry, paragraph, offset, group, crowd = (
        np.array([(*c.mention[:3], c.group, c.crowd) for c in contexts], dtype=np.int64)
        .reshape(-1, 5)
        .T
    )
    section = np.array([cues.SECTIONS.index(name) for name in sections], dtype=int)[paragraph]
    share = 1 / group

    def total(weights: np.ndarray) -> np.ndarray:
        return np.log1p(np.bincount(entry, weights, size))

    def highest(values: np.ndarray) -> np.ndarray:
        result = np.zeros(size)
        np.maximum.at(result, entry, values)
        return result

    def distinct(values: np.ndarray) -> np.ndarray:
        pairs = np.unique(entry << 32 | values)
        return np.log1p(np.bincount(pairs >> 32, minlength=size))

    count = np.bincount(entry, minlength=size).clip(1)
    headings = np.unique([p.heading for p in document.paragraphs], return_inverse=True)[1]
    lengths = np.array([len(p.text) * (p.place == "body") for p in document.paragraphs])
    position = ((np.cumsum(lengths) - lengths)[paragraph] + offset) / max(lengths.sum(), 1)
    position = position.clip(0, 1)
    features = {
        "mentions": total(np.ones(len(entry))),
        "mentions_shared": total(share),
        "mentions_alone": total(group == 1),
        "sentences_shared": total(1 / crowd),
        "sentences_alone": total(crowd == 1),
        "paragraphs_shared": total(1 / np.bincount(paragraph)[paragraph]),
        "paragraphs": distinct(paragraph),
        "headings": distinct(headings[paragraph]),
        "sections": distinct(section),
        "best_share": highest(share),
        "mean_share": np.bincount(entry, share, size) / count,
        "earliness": highest(1 - position),
        "lateness": highest(position),
        "mean_position": np.bincount(entry, position, size) / count,
        "opens_paragraph": total(share * np.array([c.start == 0 for c in contexts])),
    }
    for index, name in enumerate(cues.SECTIONS):
        features[f"in_{name}"] = total(section == index)
        features[f"in_{name}_shared"] = total((section == index) / crowd)
    for part in range(4):
        features[f"quarter_{part}"] = total(share * ((position * 3.999).astype(int) == part))

    in_introduction = section == cues.SECTIONS.index("introduction")
    order = np.cumsum(in_introduction) / max(in_introduction.sum(), 1)
    features["late_in_introduction"] = highest(in_introduction * order)
    features["late_in_introduction_shared"] = total(in_introduction * order * share)

    flags = np.array([read_flags(c) for c in contexts], dtype=float).reshape(-1, len(FLAGS))
    for name, column in zip(FLAGS, flags.T, strict=True):
        features[name] = total(column * np.sqrt(share))
    we = flags[:, FLAGS.index("says_we")]
    for name in ("introduction", "method", "related"):
        features[f"we_in_{name}"] = total(we * share * (section == cues.SECTIONS.index(name)))

    # The company that a reference keeps: how much is made of those cited in the same breath.
    sentence = np.unique(
        paragraph << 32 | np.array([c.start for c in contexts], dtype=np.int64), return_inverse=True
    )[1]
    weight = features["mentions_shared"][entry]
    best = np.zeros(len(entry))
    np.maximum.at(best, sentence, weight)
    features["leads_sentence"] = total((crowd > 1) & (weight == best[sentence]))
    features["company"] = highest((np.bincount(sentence, weight)[sentence] - weight) / crowd)

    is_first = np.isin(np.arange(len(entry)), np.unique(entry, return_index=True)[1])
    places = [section == cues.SECTIONS.index(name) for name in _MAIN_SECTIONS]
    details = [total(cue * place / crowd**0.5) for place in (*places, is_first) for cue in flags.T]
    return features, np.column_stack(details)
