"""How to redirect a page's old route, in its generator's own words."""

from ascribe_hooks.repo import paths
from ascribe_hooks.sites import routes
from ascribe_hooks.sites.site import Site


def redirect_advice(old: Site, new: Site, old_page: str, new_page: str) -> str:
    source, destination = old.routes.route_of(old_page) or "", new.routes.route_of(new_page) or ""
    old_file, new_file = paths.below(old_page, old.files.folders[0]), paths.below(new_page, new.files.folders[0])
    base, in_settings = (new.address.base or "/").rstrip("/"), f"in {new.settings_path}, add"
    match new.generator:
        case "mkdocs":
            return f"{in_settings} `{old_file}: {new_file}` to `redirect_maps` of the `redirects` plugin"
        case "docusaurus":
            entry = f"{{from: '{source}', to: '{destination}'}}"
            return f"{in_settings} `{entry}` to `redirects` of @docusaurus/plugin-client-redirects"
        case "hugo":
            return f"in the frontmatter of {new_page}, add `{source}` to `aliases`"
        case "jekyll":
            return f"in the frontmatter of {new_page}, add `redirect_from: {source}` (jekyll-redirect-from)"
        case "mdbook":
            source, destination = (f"{one}index.html" if one.endswith("/") else one for one in (source, destination))
            entry = f'"{source}" = "{routes.relative(destination, source, "")}"'
            return f"{in_settings} `{entry}` under `[output.html.redirect]`"
        case "starlight":
            return f"{in_settings} `'{source}': '{base}{destination}'` to `redirects`"
        case "myst" if any(value.text == "sphinxext.rediraffe" for value in new.settings.at("extensions").walk()):
            return f'{in_settings} `"{old_file}": "{new_file}"` to `rediraffe_redirects`'
        case "myst":
            entry = f'"{routes.without_suffix(old_file)}": "{routes.relative(destination, source, "")}"'
            return f"{in_settings} `{entry}` to `redirects` (sphinx-reredirects)"
    return f"redirect it at your host; in a `_redirects` file that is `{base}{source} {base}{destination}`"
