"""Writing parts of a report, and reading what a report offers to download."""

import base64
import io
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
from bs4 import BeautifulSoup

import citedyn
from citedyn.api.access import queries_of
from citedyn.platform.views.report import page
from citedyn.platform.views.report.study import Study


def write_sections(corpus, path, *keys):
    """Returns each panel's cell. This spares the simulations of a whole report."""
    citedyn.stats(corpus)
    sections = [section for section in page.SECTIONS if section.key in keys]
    with ThreadPoolExecutor(1) as pool:
        column = page.fill_column("part", Study(queries_of(corpus), [], pool), sections)
    page.write_page(path, [column], 0, sections)
    return column.cells


def downloads(path):
    links = BeautifulSoup(path.read_text(encoding="utf-8"), "lxml").select("a[download]")
    return {a["download"]: base64.b64decode(a["href"].partition(",")[2]) for a in links}


def table(files, name):
    return pd.read_csv(io.BytesIO(files[f"{name}.csv"]))
