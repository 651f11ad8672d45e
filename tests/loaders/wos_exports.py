"""Records of Web of Science's tags, written in each of its forms."""

import pandas as pd

from citedyn.loaders.formats.wos_text import LISTS, NAMES


def record(number, author, year, *references, **tags):
    return {
        "AU": [author],
        "TI": f"Paper {number}",
        "SO": "JOURNAL OF MOSS",
        "J9": "J MOSS",
        "CR": list(references),
        "PY": str(year),
        **tags,
        "UT": f"WOS:{number}",
    }


def _joined(value, separator):
    return separator.join(value) if isinstance(value, list) else value


def plain(records):
    lines = ["FN Clarivate Analytics Web of Science", "VR 1.0"]
    for fields in records:
        tagged = (f"{tag} " + _joined(value, "\n   ") for tag, value in fields.items() if value)
        lines += ["PT J", *tagged, "ER", ""]
    return "\n".join([*lines, "EF"])


def _cells(records):
    rows = [{tag: _joined(fields.get(tag, ""), "; ") for tag in NAMES} for fields in records]
    return pd.DataFrame(rows).iloc[:, ::-1]


def tabbed(records):
    cells = _cells(records)
    return "".join("\t".join(row) + "\t\r\n" for row in [cells.columns, *cells.to_numpy()])


def workbook(records, path):
    headings = {tag: names[-1] for tag, names in NAMES.items()} | {"CR": "Cited References"}
    _cells(records).rename(columns=headings).to_excel(path, index=False)
    return path


def bibtex(records):
    entries = []
    for fields in records:
        fields = fields | {
            "AU": " and\n   ".join(fields.get("AF") or fields["AU"]),
            "CR": [f"{reference}." for reference in fields["CR"]],
            "BP": "-".join(filter(None, (fields.get("BP"), fields.get("EP")))),
            "JI": fields.get("J9"),
            "C1": [address.replace("]", ",").lstrip("[") for address in fields.get("C1", [])],
        }
        lines = [f"@article{{ {fields['UT']},"]
        for tag, value in fields.items():
            if value and tag not in ("AF", "J9", "EP"):
                text = _joined(value, "\n   " if tag in LISTS else " ")
                text = text.replace("&", r"\&").replace("_", r"\_").replace("[", "{[}")
                lines.append(f"{NAMES[tag][0]} = {{{{{text}}}}},")
        entries.append("\n".join([*lines, "}", ""]))
    return "\n".join(entries)


TEXT_FORMS = {"plain.txt": plain, "tabbed.txt": tabbed, "savedrecs.bib": bibtex}
