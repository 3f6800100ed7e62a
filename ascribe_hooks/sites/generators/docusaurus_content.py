"""The folders that a Docusaurus site publishes: each version of each set of docs, blogs, pages and translations."""

from collections.abc import Iterator
from typing import NamedTuple

from ascribe_hooks.formats.literals.value import LIST, MAP, NOTHING, UNKNOWN, Value
from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.site import Site

DOCS, BLOG, PAGES = "docs", "blog", "pages"
_DEFAULTS = {DOCS: ("docs", "docs"), BLOG: ("blog", "blog"), PAGES: ("src/pages", "")}  # folder and route


class Content(NamedTuple):
    kind: str
    folder: str
    route: str
    is_known: bool  # False: the settings compute its folder or its route
    translations: str  # the folder of its translations, below `i18n/LOCALE/`
    sidebars: str = ""
    versions_file: str = ""
    drops_numbers: bool = True
    locale: str = ""  # set on a translation, like `original`
    original: str = ""
    latest_route: str = ""  # where code chooses the latest version: its route, if this is the one


def plugins_of(settings: Value, key: str) -> Iterator[tuple[str, Value]]:
    """The name and options of each plugin or preset. One that is computed has no name."""
    listed = settings.at(key)
    for item in [listed] if listed.is_computed else listed.items():
        if item.kind == LIST and item.children:
            yield item.children[0].text_or(""), item.children[1] if len(item.children) > 1 else NOTHING
        else:
            yield item.text_or(""), UNKNOWN if item.is_computed else NOTHING


def contents_of(site: Site) -> list[Content]:
    """The newest docs first."""
    contents = []
    for kind, options in _instances(site.settings):
        folder, route = _DEFAULTS[kind]
        name = options.at("id").text_or("default")
        content = Content(
            kind,
            site.inside(options.at("path").text_or(site.default_folder(folder) if kind == DOCS else folder)),
            routes.of(options.at("routeBasePath").text_or(route)),
            not any(options.at(key).is_computed for key in ("path", "routeBasePath", "numberPrefixParser")),
            f"docusaurus-plugin-content-{kind}" + ("" if name == "default" else f"-{name}"),
            site.inside(options.at("sidebarPath").text_or("sidebars")),
            drops_numbers=options.at("numberPrefixParser").is_on(True),
        )
        contents += (
            _versions(site, content, options, "" if name == "default" else f"{name}_") if kind == DOCS else [content]
        )
    return [*contents, *_translations(site, contents)]


def _instances(settings: Value) -> list[tuple[str, Value]]:
    presets = [options for name, options in plugins_of(settings, "presets") if "classic" in name or not name]
    plugins = [
        (kind, options)
        for name, options in plugins_of(settings, "plugins")
        for kind in _DEFAULTS
        if name.endswith(f"content-{kind}")
    ]
    if not presets and not plugins:
        presets = [NOTHING]
    from_presets = [(kind, preset.at(kind)) for preset in presets for kind in _DEFAULTS if preset.at(kind).is_on(True)]
    return sorted(from_presets + plugins, key=lambda instance: instance[0] != DOCS)


def _versions(site: Site, current: Content, options: Value, prefix: str) -> list[Content]:
    versions_file = site.inside(f"{prefix}versions.json")
    names = [] if options.at("disableVersioning").is_on() else site.literals(versions_file).root.texts()
    last = options.at("lastVersion").text_or(names[0] if names else "current")
    is_last_computed = bool(names) and options.at("lastVersion").is_computed

    def version(name: str, content: Content) -> Content:
        default = "" if name == last else "next" if name == "current" else name
        chosen = options.at("versions").at(name)
        path = chosen.at("path").known_text(default) if chosen.kind == MAP else default
        return content._replace(
            route=routes.of(current.route, path or ""),
            is_known=current.is_known and path is not None,
            latest_route=current.route if is_last_computed else "",
            translations=f"{current.translations}/{'current' if name == 'current' else f'version-{name}'}",
            versions_file=versions_file,
        )

    def released(name: str) -> Content:
        folder = site.inside(f"{prefix}versioned_docs/version-{name}")
        return current._replace(
            folder=folder, sidebars=site.inside(f"{prefix}versioned_sidebars/version-{name}-sidebars.json")
        )

    # A version that isn't listed isn't built, but its pages were written for the site all the same.
    top = site.inside(f"{prefix}versioned_docs")
    kept = {paths.below(path, top).partition("/")[0] for path in site.snapshot.under(top)}
    unlisted = sorted({name.removeprefix("version-") for name in kept if name.startswith("version-")} - set(names))
    return [version("current", current), *(version(name, released(name)) for name in (*names, *unlisted))]


def _translations(site: Site, contents: list[Content]) -> Iterator[Content]:
    top = site.inside(site.settings.at("i18n", "path").text_or("i18n"))
    locales = {paths.below(path, top).partition("/")[0] for path in site.snapshot.under(top)}
    for locale in sorted(locales):
        for content in contents:
            folder = paths.child(top, f"{locale}/{content.translations}")
            route = routes.of(locale, content.route)
            yield content._replace(folder=folder, route=route, locale=locale, original=content.folder)
