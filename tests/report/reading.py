"""Reads back what the writers wrote."""

import re
from html import unescape
from pathlib import Path


def marks(chart, kind):
    spec = chart.to_dict(validate=True)
    (layer,) = (layer for layer in spec["layer"] if layer["mark"]["type"] == kind)
    return spec["datasets"][layer["data"]["name"]]


def words_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def section_of(anchor):
    return re.search(rf'(?s)<section id="{anchor}".*?</section>', Path("out.html").read_text())[0]


def rows_of(anchor):
    """The text of each row of that section's tables."""
    return list(map(words_of, re.findall(r'(?s)<th scope="row">.*?</tr>', section_of(anchor))))
