"""What a parsed page says."""

from urllib.parse import parse_qs, urlsplit


def texts(page, selector):
    return [" ".join(part.get_text().split()) for part in page.select(selector)]


def linked_id(link):
    return parse_qs(urlsplit(link["href"]).query)["id"][0]


def listed(page):
    return [linked_id(link) for link in page.select("td.title > a")]
