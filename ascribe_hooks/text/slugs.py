"""Heading ids, as GitHub and the site generators make them."""

import re
import unicodedata
from collections.abc import Callable, Iterable

Slug = Callable[[str], str]

_SIGNS = bytes(code for code in range(128) if not (chr(code).isalnum() or chr(code) in " _-"))
_NO_LETTERS = _SIGNS + b" _-"


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def plain_letters(text: str) -> str:
    """Its ASCII letters and digits, in lower case and without accents."""
    return _ascii(text).lower().encode().translate(None, _NO_LETTERS).decode()


def github_slug(title: str) -> str:
    lower = title.lower()
    if lower.isascii():
        return lower.encode().translate(None, _SIGNS).decode().replace(" ", "-")
    from ascribe_hooks.text.slug_characters import is_kept

    return "".join(filter(is_kept, lower)).replace(" ", "-")


def python_markdown_slug(title: str, separator: str = "-", keeps_unicode: bool = False) -> str:
    kept = re.sub(r"[^\w\s-]", "", title if keeps_unicode else _ascii(title)).strip().lower()
    return separator.join(re.split(rf"[{re.escape(separator)}\s]+", kept))


def pymdownx_slug(title: str, separator: str = "-", case: str = "none", form: str = "NFC") -> str:
    text = unicodedata.normalize("NFD" if form == "NFD" else "NFC", " ".join(title.split()))
    text = re.sub("</?[^<>]*>", "", text).strip()
    if case == "lower":
        text = text.lower()
    elif case == "fold":
        text = text.casefold()
    elif case == "lower-ascii":
        text = re.sub("[A-Z]+", lambda capitals: capitals[0].lower(), text)
    return re.sub(r"[^\w\- ]", "", text).replace(" ", separator)


def vitepress_slug(title: str) -> str:
    text = re.sub(r"[\u0300-\u036f\x00-\x1f]", "", unicodedata.normalize("NFKD", title))
    text = re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", text).strip("-")
    return re.sub(r"\A(?=[0-9])", "_", text).lower()


def mdbook_slug(title: str) -> str:
    def is_kept(character: str) -> bool:
        # Rust counts the vowel signs of Indic scripts as letters, and accents as not.
        is_vowel_sign = unicodedata.category(character) in ("Mn", "Mc") and not unicodedata.combining(character)
        return character.isalnum() or character in "_-" or (is_vowel_sign and character < "\ufe00")

    return "".join(filter(is_kept, re.sub(r"\s", "-", title.strip().lower())))


def kramdown_slug(title: str) -> str:
    return github_slug(title.replace("\t", " "))


def hugo_slug(title: str) -> str:
    text = title.strip().lower().replace(" ", "-")
    return "".join(one for one in text if one.isalpha() or one.isdecimal() or one in "_-") or "heading"


def hugo_ascii_slug(title: str) -> str:
    return hugo_slug(unicodedata.normalize("NFD", title).encode("ascii", "ignore").decode())


def blackfriday_slug(title: str) -> str:
    return re.sub(r"[\W_]+", "-", title.lower()).strip("-")


def myst_slug(title: str) -> str:
    return re.sub(r"[^\w\u4e00-\u9fff\- ]", "", title.strip().lower().replace(" ", "-"))


def docutils_name(written: str) -> str:
    """The form in which docutils and Sphinx compare labels and other names."""
    return " ".join(unicodedata.normalize("NFC", re.sub(r"\\(.)", r"\1", written)).casefold().split())


def docutils_slug(title: str) -> str:
    """The id of a section or a label in a page that Sphinx built."""
    return re.sub("[^a-z0-9]+", "-", _ascii(title.lower().replace("ß", "sz"))).lstrip("-0123456789").rstrip("-")


class Slugger:
    """Numbers the repeated slugs of one page: `a`, `a-1`, `a-2`."""

    usual_slug = staticmethod(github_slug)

    def __init__(self, slug: Slug | None = None, taken: Iterable[str] = ()) -> None:
        self._slug, self._repeats = slug or self.usual_slug, dict.fromkeys(taken, 0)

    def __call__(self, title: str) -> str:
        slug = plain = self._slug(title)
        while slug in self._repeats:
            self._repeats[plain] += 1
            slug = self._numbered(plain, self._repeats[plain])
        self._repeats[slug] = 0
        return slug

    def take(self, name: str) -> None:
        """Count an explicit id as a slug."""
        self._repeats.setdefault(name, 0)

    def _numbered(self, plain: str, repeat: int) -> str:
        return f"{plain}-{repeat}"


class KramdownSlugger(Slugger):
    """It numbers the repeats of a slug without looking whether that id is free."""

    def __call__(self, title: str) -> str:
        plain = self._slug(title)
        repeat = self._repeats[plain] = self._repeats.get(plain, -1) + 1
        return self._numbered(plain, repeat) if repeat else plain


class PythonMarkdownSlugger(Slugger):
    """Repeats are `a_1`, `a_2`, and a slug that ends in such a number counts on from it."""

    usual_slug = staticmethod(python_markdown_slug)

    def __init__(self, slug: Slug | None = None, taken: Iterable[str] = ()) -> None:
        super().__init__(slug, ["", *taken])

    def _numbered(self, plain: str, repeat: int) -> str:
        stem, underscore, number = plain.rpartition("_")
        if underscore and re.fullmatch("[0-9]{1,18}", number):
            return f"{stem}_{int(number) + repeat}"
        return f"{plain}_{repeat}"


GitHubSlugger = Slugger

# The values of the `slugs` setting.
SLUGGERS: dict[str, type[Slugger]] = {"github": GitHubSlugger, "python-markdown": PythonMarkdownSlugger}
