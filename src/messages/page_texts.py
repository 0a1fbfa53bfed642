#!/usr/bin/env python3
"""Prints the marked texts of web pages as a PO template: page_texts.py PAGE.html...

xgettext cannot read HTML. The rules are those of translatePage() in src/web/i18n.js.
"""

import json
import sys
from html.parser import HTMLParser
from pathlib import Path

TRANSLATED_ATTRIBUTES = ("aria-label", "placeholder", "title")


class MarkedTexts(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: set[str] = set()
        self.open_tag = ""  # of a marked element in which no other has started
        self.content = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        self.open_tag, self.content = tag if "data-t" in values else "", ""
        if self.open_tag:
            self.texts |= {values.get(name) or "" for name in TRANSLATED_ATTRIBUTES}

    def handle_data(self, data: str) -> None:
        self.content += data

    def handle_endtag(self, tag: str) -> None:
        if tag == self.open_tag:
            self.texts.add(" ".join(self.content.split()))
        self.open_tag = ""


def main(paths: list[str]) -> None:
    print('msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"')
    page = MarkedTexts()
    for path in paths:
        page.feed(Path(path).read_text(encoding="utf-8"))
    for text in sorted(page.texts - {""}):
        print(f'\n#: src/web/\nmsgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""')


if __name__ == "__main__":
    main(sys.argv[1:])
