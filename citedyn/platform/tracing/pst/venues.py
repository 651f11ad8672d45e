"""One name for each venue, and one of a few topics for each paper, from PST-Bench's free text."""

import re
from functools import cache

AI, DATA, HPC = "artificial intelligence", "databases and data mining", "high performance computing"
MEDIA, NETWORKS, SOFTWARE = "graphics and multimedia", "networks and security", "software"

# A venue is known by its name as a word, or by the phrase beside it. The first match wins.
_VENUES = (
    ("arXiv", None, r"^corr$"),
    ("ICLR", AI, r"learning representations"),
    ("NeurIPS", AI, r"\bnips\b|neural information processing systems"),
    ("ICML", AI, r"international conference on machine learning(?! and)"),
    ("CVPR", AI, r"computer vision and pattern recognition"),
    ("ECCV", AI, r"european conference on computer vision"),
    ("ICCV", AI, r"international conference on computer vision"),
    ("EMNLP", AI, r"empirical methods in natural"),
    ("NAACL", AI, r"north american chapter"),
    ("EACL", AI, r"european chapter"),
    ("TACL", AI, r"trans\S* (?:of the )?assoc\S* (?:for )?comput\S* linguistics"),
    ("ACL", AI, r"meeting of the association for computational"),
    ("IJCAI", AI, r"joint conference on artificial intelligence"),
    ("AAAI", AI, r"^national conference on artificial intelligence"),
    ("UAI", AI, r"uncertainty in artificial"),
    ("AISTATS", AI, r"artificial intelligence and statistics"),
    ("JMLR", AI, r"journal of machine learning research"),
    ("TPAMI", AI, r"pattern anal"),
    ("KDD", DATA, r"sigkdd|^knowledge discovery and data mining"),
    ("WWW", DATA, r"world wide web|the web conference"),
    ("WSDM", DATA, r"web search and data mining"),
    ("CIKM", DATA, r"information (?:and|&) knowledge management"),
    ("SIGIR", DATA, r"^ir$|development in information retrieval"),
    ("ICDM", DATA, r"ieee international conference on data mining"),
    ("TKDE", DATA, r"knowl\S* (?:and )?data eng"),
    ("ICDE", DATA, r"conference on data engineering"),
    ("SIGMOD", DATA, r"management of data"),
    ("VLDB", DATA, r"pvldb|very large data"),
    ("RecSys", DATA, r"conference on recommender"),
    ("HPCA", HPC, r"high.performance computer architecture"),
    ("ASPLOS", HPC, r"architectural support for"),
    ("ISCA", HPC, r"international symposi\w+ on computer architecture(?! and)"),
    ("SIGARCH News", HPC, r"computer architecture news"),
    ("IEEE Micro", HPC, r"^micro, ieee"),
    ("MICRO", HPC, r"microarchitecture"),
    ("PACT", HPC, r"parallel architectures? and compil"),
    ("ISPASS", HPC, r"performance analysis of systems"),
    ("CGO", HPC, r"code generation and optimization"),
    ("TACO", HPC, r"architecture and code optimization"),
    ("JILP", HPC, r"\bj\S* (?:of )?instruction.level parallelism"),
    ("ICS", HPC, r"international conference on supercomputing"),
    ("SC", HPC, r"high performance computing, networking"),
    ("PPoPP", HPC, r"practice of parallel programming"),
    ("DAC", HPC, r"design automation conference"),
    ("OSDI", SOFTWARE, r"operating systems design"),
    ("SIGPLAN Notices", SOFTWARE, r"special interest group on programming"),
    ("ICASSP", MEDIA, r"acoustics,? speech,? and signal"),
    ("Interspeech", MEDIA, r"speech communication association"),
    ("TOG", MEDIA, r"trans\S* (?:on )?graph(?:ics|\.)"),
    ("CCS", NETWORKS, r"computer and communications security"),
)
# Sought in a paper's field, and then in a venue that has no topic above.
_TOPICS = {
    HPC: r"architect|compil|parallel|hardware|\bnoc\b|branch|fpga|accelerator|gpu|supercomput"
    r"|computer system|high.performance|trans\S* (?:on )?computers",
    NETWORKS: r"secur|crypto|privacy|(?<!neural )network(?:s|ing)?\b|mobile|communications?\b",
    MEDIA: r"graphics|multimedia|speech|audio|image processing",
    DATA: r"mining|database|retrieval|\bir\b|^search|ranking|recommend|graph\b|\bgnn\b|knowledge",
    SOFTWARE: r"software|programming|operating system",
    AI: r"\b(?:ai|cv|nlp|nn|ml)\b|learning|vision|language|linguistic|neur|intelligence|pattern",
}
_EDITION = re.compile(r"\s?\b(?:(?:19|20)\d\d|\d+(?:st|nd|rd|th))\b|^proceedings of the")


@cache
def normalise(venue: str, field: str = "") -> tuple[str | None, str | None]:
    """The venue's name and the paper's topic, each None if unknown.

    >>> normalise("ADVANCES IN NEURAL INFORMATION PROCESSING SYSTEMS 32 (NIPS 2019)")
    ('NeurIPS', 'artificial intelligence')
    """
    lowered = " ".join(venue.lower().split())
    for name, topic, phrase in _VENUES:
        if re.search(rf"\b{name.lower()}\b|{phrase}", lowered):
            return name, _topic(field) or topic or _topic(venue)
    plain = " ".join(_EDITION.sub("", lowered).split())
    return plain.title() or None, _topic(field) or _topic(venue)


def _topic(text: str) -> str | None:
    return next((name for name, words in _TOPICS.items() if re.search(words, text.lower())), None)
