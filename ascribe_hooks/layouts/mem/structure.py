"""Rules about a MEM's settings, its required files, and what its pages point at."""

from collections.abc import Iterator
from functools import partial

from ascribe_hooks.core.references import links_of
from ascribe_hooks.core.rule import Context, rule
from ascribe_hooks.core.syntax import Role
from ascribe_hooks.layouts.link_rules import about_link, links_in, shown
from ascribe_hooks.layouts.mem.extensions import is_an_extensions_option
from ascribe_hooks.layouts.mem.options import DEFAULTS, RETIRED
from ascribe_hooks.layouts.mem.pages import CONFIG, INDEXED_AREAS, Mem
from ascribe_hooks.model.findings import Problem
from ascribe_hooks.syntaxes.vault_links import VaultLinks
from ascribe_hooks.syntaxes.wikilinks import Wikilinks
from ascribe_hooks.text.similarity import did_you_mean


@rule("mem-config", "error")
def mem_config(mem: Mem, context: Context) -> Iterator[Problem]:
    """MEM's settings don't parse, or an option has a wrong type or value.

    Also when `mem_source` is `remote` and there is no `mem_remote_url`.

    Fails: `link_style: html`. Passes: `link_style: wikilink`.
    """
    for line, option, message in mem.options.faults:
        yield Problem(mem.at(CONFIG), line, message, option)


@rule("mem-config-unknown", "advice")
def mem_config_unknown(mem: Mem, context: Context) -> Iterator[Problem]:
    """An option in MEM's settings is unknown or retired.

    `extensions_ID_…` is fine for an extension that `EXT.md` registers.

    Fails: `kb_langauge: en`. Passes: `kb_language: en`.
    """
    for line, option in mem.options.unknown:
        if option in RETIRED:
            advice = f"use `{RETIRED[option]}`" if RETIRED[option] else "remove it"
            yield Problem(mem.at(CONFIG), line, f"`{option}` is retired; {advice}", option)
        elif not is_an_extensions_option(mem, option):
            hint = partial(did_you_mean, option, DEFAULTS)
            yield Problem(mem.at(CONFIG), line, f"`{option}` is not a known option", option, hint)


@rule("mem-file-missing", "warning")
def mem_file_missing(mem: Mem, context: Context) -> Iterator[Problem]:
    """A MEM with pages lacks `MEM.index.md` or `MEM.project.md`, or an area with pages lacks its `index.md`.

    The areas are `tasks/`, `troubleshooting/` and `archive/`. Reported on `MEM.md`.
    """
    has_content = any(not mem.inner(path).startswith("MEM.") and mem.area(path) != "extensions" for path in mem.pages)
    wanted = ["MEM.index.md", "MEM.project.md"] if has_content else []
    wanted += [f"{area}/index.md" for area in INDEXED_AREAS if any(mem.is_entry(path, area) for path in mem.pages)]
    for name in wanted:
        if mem.at(name) not in mem.snapshot:
            yield Problem(mem.at("MEM.md"), 1, f"this MEM has no `{name}`")


@rule("mem-temporary-file", "warning")
def mem_temporary_file(mem: Mem, context: Context) -> Iterator[Problem]:
    """A file under `agent_tmp_dir`, which agents empty, is linked from a page or added to git.

    Adding counts only while that folder's `.gitignore` is `*`.
    """
    hint = "move what is worth keeping out of that folder"
    for path, link in links_in(mem, context):
        if mem.is_temporary(link.resolution.target.path):
            yield about_link(path, link, f"`{shown(mem, link)}` is a temporary file")._replace(hint=hint)
    for folder in mem.temporary_folders:
        ignore_file = f"{folder}/.gitignore"
        if not (files := [path for path in mem.snapshot.under(folder) if path != ignore_file]):
            continue
        # `*` ignores the .gitignore too, so it is often on disk alone.
        patterns = mem.snapshot.read_or_empty(ignore_file) or mem.snapshot.read_from_disk(ignore_file)
        if "*" in patterns.decode("utf-8-sig", errors="replace").split():
            yield from (Problem(path, 1, "this temporary file is added to git", hint=hint) for path in files)


@rule("mem-cache-linked", "warning")
def mem_cache_linked(mem: Mem, context: Context) -> Iterator[Problem]:
    """`MEM.index.md` links to the remote cache, which is a copy of MEM's instructions and not knowledge."""
    if not mem.index:
        return
    for link in links_of(mem, mem.index, Role.LINK):
        if link.resolution.target.path in mem.remote_caches:
            yield about_link(mem.index, link, "the index links to the remote cache; remove the link")


@rule("mem-link-style", "advice")
def mem_link_style(mem: Mem, context: Context) -> Iterator[Problem]:
    """A link between pages isn't in the configured `link_style`. Reported once for a page."""
    style = mem.options.value("link_style")
    wrong_kind = Wikilinks.kind if style == "markdown" else VaultLinks.kind
    for file in context.files:
        for link in links_of(mem, file.path):
            reference, page = link.reference, link.resolution.target.path
            is_prose = reference.quoting in ("", "<")  # frontmatter and HTML leave no choice
            if reference.kind == wrong_kind and is_prose and page != file.path and mem.has_page(page):
                message = f"`{shown(mem, link)}` isn't in the configured link style, {style}"
                yield Problem(file.path, reference.line, message, "", reference=reference)
                break
