"""Hints for a reference in a site that just misses its target."""

from collections.abc import Iterator

from ascribe_hooks.model.references import Link, Resolution, Status, Target
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.outlines import PageOutlines
from ascribe_hooks.sites.resolver import Resolver, parts_of
from ascribe_hooks.syntaxes import near_misses
from ascribe_hooks.text.typos import is_nearly


def site_hint(resolver: Resolver, link: Link) -> str | None:
    reference, resolution = link
    site, page = resolver.site, resolution.target.path
    if resolution.by_name and site.linking.label_way:
        return site.linking.label_way.hint(reference.text)
    if resolution.status is Status.NO_ANCHOR:
        built = site.state.shared(PageOutlines).built.page(site, page)
        return near_misses.fragment_hint(resolution.fragment, [*built.written.values(), *built.targets])
    if hint := near_misses.scheme_hint(reference.text):
        return hint
    whole_page = reference._replace(text=parts_of(reference)[0].path)
    for file in files_meant(resolver, link):
        for text in resolver.spellings(whole_page, Resolution(Status.FOUND, Target(file)), Target(file)):
            found = resolver.resolve(whole_page._replace(text=text))
            if found.found and found.target.path == file:
                return f"did you mean `{text}`?"
    return near_misses.file_hint(site.snapshot, page)


def files_meant(resolver: Resolver, link: Link) -> Iterator[str]:
    """The file that the name would be on GitHub, then the pages whose routes are nearly it."""
    site, name = resolver.site, parts_of(link.reference)[1].rstrip("/")
    place = paths.join(site.files.folders[0] if name.startswith("/") else paths.parent(resolver.path), name) or ""
    yield from filter(site.snapshot.is_file, (place, f"{place}.md", f"{place}.mdx"))
    if routes.is_asset(name):
        return
    route = routes.key(routes.of(paths.below(link.resolution.target.path, site.files.folders[0])))
    folder, pages = paths.parent(route), site.routes.pages
    beside = [name for name in site.routes.children.get(folder, ()) if f"{folder}/{name}" in pages]
    last = paths.name(route)
    for close in (name for name in beside if is_nearly(last, name) or (name != last and name.lower() == last.lower())):
        yield from pages[f"{folder}/{close}"]
