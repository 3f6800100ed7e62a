"""The ways of naming a target that several layouts share. Each is a `Syntax`."""

from ascribe_hooks.core.syntax import LooseSyntax


def loose_syntaxes() -> tuple[type[LooseSyntax], ...]:
    """What any text may hold. Of two with the same span, the later wins. Most commits need none, or their imports."""
    from ascribe_hooks.syntaxes.cited_paths import CitedPaths
    from ascribe_hooks.syntaxes.claims.settings_paths import SettingsPaths
    from ascribe_hooks.syntaxes.claims.shell_paths import ShellPaths
    from ascribe_hooks.syntaxes.claims.trees import TreeEntries
    from ascribe_hooks.syntaxes.repository_urls import RepositoryUrls
    from ascribe_hooks.syntaxes.site_routes import SiteRoutes
    from ascribe_hooks.syntaxes.site_urls import SiteUrls

    return CitedPaths, TreeEntries, ShellPaths, SettingsPaths, SiteRoutes, SiteUrls, RepositoryUrls
