"""Makes an example's record from its built site.

Words in the sources tie the two together, and each is used once in an example: `P1` marks a page, `A1` any other
file that can be linked to, `L1` is the text of a link, and `N1` the text of a navigation entry.
"""

import base64
import json
import re
from urllib.parse import unquote, urlsplit

from site_records import documents
from site_records.crawler import BuiltSite

WORD = re.compile(r"\b[PALN]\d+\b")


def words(text, kinds):
    return [word for word in WORD.findall(text) if word[0] in kinds]


def visible_words(element, kinds):
    """The words in an element's text. Neighbouring elements have no space between them, so each is read apart."""
    texts = [child for inner in element.walk() for child in inner.children if isinstance(child, str)]
    return words(" ".join(texts), kinds)


def sources_by_word(folder):
    sources = {}
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        for word in words(file.read_text(encoding="utf-8"), "PALN"):
            if word in sources:
                raise ValueError(f"{file}: {word} is also in {sources[word]}")
            sources[word] = file.relative_to(folder).as_posix()
    return sources


class Recorder:
    def __init__(self, example, output):
        self.example = example
        self.site = BuiltSite(output, example.base)
        self.sources = sources_by_word(example.folder)
        self.roots, self.contents, self.page_sources = {}, {}, {}
        for page in self.site.pages:
            root = self.site.read(page)
            content = root.find(example.generator.content)
            if content is None or page.name in example.generator.digests:
                continue
            if any(root.find(selector) for selector in example.generator.listings):
                continue
            if markers := visible_words(content, "P"):
                self.roots[page], self.contents[page] = root, content
                self.page_sources[page] = self.sources[markers[0]]

    def record(self):
        pages, links, not_links = {}, [], []
        for page in sorted(self.contents, key=self.own_route_first):
            source = self.page_sources[page]
            if source in pages:
                pages[source].setdefault("other_routes", []).append(self.route(page))
                continue
            pages[source] = self.page_entry(page)
            found = self.labelled_links(self.contents[page], "L")
            links += [self.place(source, label) | self.target(link, page) for label, link in found.items()]
            labels = visible_words(self.contents[page], "L")
            not_links += [self.place(source, label) for label in labels if label not in found]
        seen = {entry["label"] for entry in links + not_links}
        for word, source in self.sources.items():
            if word.startswith("L") and word not in seen:
                not_links.append(self.place(source, word))
        marked = {source for word, source in self.sources.items() if word.startswith("P")}
        return {
            "generator": self.example.generator.title,
            "pages": dict(sorted(pages.items())),
            "not_pages": sorted(marked - pages.keys()),
            "redirects": self.redirects(),
            "navigation": sorted(self.navigation(), key=label_number),
            "links": sorted(links, key=label_number),
            "not_links": sorted(not_links, key=label_number),
        }

    def own_route_first(self, page):
        """mdBook repeats its first chapter as index.html, and Starlight an untranslated page under each language."""
        return page == self.site.folder / "index.html", len(page.parts), page

    def route(self, page):
        if self.example.generator.canonical_routes:
            return unquote(urlsplit(documents.canonical_url(self.roots[page])).path)
        route = self.site.route(page)
        return route.removesuffix(".html") if self.example.clean_urls else route

    def page_entry(self, page):
        ids = documents.heading_ids(self.contents[page])
        theme_ids = re.compile(self.example.generator.theme_ids)
        others = [name for name in documents.anchors(self.contents[page]) if not theme_ids.fullmatch(name)]
        return {"route": self.route(page), "ids": ids, "other_ids": [name for name in others if name not in ids]}

    def labelled_links(self, root, kind):
        found = {}
        for link in documents.links(root):
            for label in words(link.text, kind):
                found.setdefault(label, link)
        return found

    def place(self, source, label):
        entry = {"page": source, "label": label}
        if self.sources[label] != source:
            entry["written_in"] = self.sources[label]
        return entry

    def target(self, link, page):
        if link.url.startswith("data:"):
            return {"href": "data:", "leads_to": self.marked_source(inlined_text(link.url))}
        entry = {"href": link.url}
        destination = self.site.follow(link.url, self.route(page))
        if destination is None:
            return entry | {"leads_to": None, "external": True}
        if self.is_unresolved(link):
            entry["unresolved"] = True
        if destination.file is None:
            return entry | {"leads_to": None}
        entry["leads_to"] = self.source_of(destination.file)
        if destination.fragment:
            entry |= {"fragment": destination.fragment, "fragment_holds": self.site.has_fragment(destination)}
        if destination.file.suffix == ".md":
            entry["raw_markdown"] = True
        if destination.redirected:
            entry["redirected"] = True
        if destination.suffix_added and not self.example.clean_urls:
            entry["suffix_added"] = True
        return entry

    def is_unresolved(self, link):
        classes = [element.attributes.get("class", "") for element in link.element.walk()]
        return self.example.generator.unresolved_class in classes

    def source_of(self, file):
        if file in self.page_sources:
            return self.page_sources[file]
        if file.suffix in (".html", ".xml"):  # a list of pages or a feed may quote their markers
            return "(generated)"
        return self.marked_source(file.read_text(encoding="utf-8"))

    def marked_source(self, text):
        markers = words(text, "PA")
        return self.sources[markers[0]] if markers else "(generated)"

    def redirects(self):
        found = {}
        for page, url in self.site.redirects.items():
            route = self.site.route(page)
            parts = self.site.absolute(url, route)
            found[route] = unquote(parts._replace(scheme="", netloc="").geturl()) if parts else url
        return found

    def navigation(self):
        entries = {}
        for page, root in self.roots.items():
            for label, link in self.labelled_links(root, "N").items():
                if label not in entries:
                    entry = {"file": self.sources[label], "label": label} | self.target(link, page)
                    del entry["href"]  # it differs from page to page
                    entries[label] = entry
        return entries.values()


def inlined_text(data_url):
    kind, _, data = data_url.partition(",")
    return base64.b64decode(data).decode() if kind.endswith(";base64") else unquote(data)


def label_number(entry):
    return int(entry["label"][1:])


def as_json(record):
    """One line for each page, link and redirect, so that a change in a generator is a short diff."""

    def dump(value):
        return json.dumps(value, ensure_ascii=False)

    def block(opening, lines, closing):
        return opening + ",".join(f"\n    {line}" for line in lines) + "\n  " + closing

    sections = []
    for name, value in record.items():
        if value and isinstance(value, dict):
            text = block("{", [f"{dump(key)}: {dump(entry)}" for key, entry in value.items()], "}")
        elif value and isinstance(value, list):
            text = block("[", [dump(entry) for entry in value], "]")
        else:
            text = dump(value)
        sections.append(f"  {dump(name)}: {text}")
    return "{\n" + ",\n".join(sections) + "\n}\n"
