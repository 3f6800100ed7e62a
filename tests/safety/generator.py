"""Seeded repositories of every layout, and the kinds of edit that people make to them."""

import os
import posixpath
import random
import re
from urllib.parse import quote

from sandbox import PROJECT, memo, prose

TITLES = ["Setup", "Usage", "Example", "Read & write", "Marée haute", "Limits", "Notes 2"]
NAMES = ["guide", "notes", "README", "index", "my page", "faq", "été", "v1.2"]
# Each fixture's place in the repository, and the folders in which new pages go.
HOMES = {
    "ascribe": ("manual", ["docs", "docs/deep"]),
    "markdown": ("plain", ["", "docs", "docs/a b"]),
    "wiki": ("wiki", ["", "topics", "stations"]),
    "mem": ("", ["MEM/docs", "MEM/tasks/current", "MEM/tasks/done", "MEM/logs"]),
    "hermes": ("hermes", ["people", "concepts"]),
    "slate": ("", ["memory", "memory/tidewatch"]),
    "memo-index": ("indexed", []),
    None: ("site", ["docs", "docs/sub"]),
}
HUB = "github.com/harbour/tides"
_HEADING = re.compile(r"^##+ (.+)$", re.MULTILINE)
_SECTION = re.compile(r"^## .*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)


def _fragment(title):
    return "#" + re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") if title else ""


class Generator:
    def __init__(self, seed, fixtures=None):
        self.chance, self.files, self.folders = random.Random(seed), {}, []
        for fixture in fixtures or self.chance.sample(list(HOMES), 3):
            home, folders = HOMES[fixture]
            source = PROJECT / "fixtures" / str(fixture)
            for file in sorted(source.rglob("*")):
                if file.is_file():
                    self.files[posixpath.join(home, file.relative_to(source).as_posix())] = file.read_bytes().decode()
            self.files |= {} if fixture else {"site/mkdocs.yml": ""}
            self.folders += [posixpath.join(home, folder).rstrip("/") for folder in folders]
        self.symlinks = {}
        self.files |= {"go.mod": f"module {HUB}\n", "app/main.c": "", "AGENTS.md": "# Notes\n", ".gitignore": "out/\n"}
        for _ in range(6):
            self.add_page()
        for _ in range(25):
            self.add_reference()
        for _ in range(4):
            self.add_loose_reference()

    def _page(self):
        return self.chance.choice(sorted(name for name in self.files if name.endswith(".md")))

    def _free_name(self):
        taken = {name.lower() for name in (*self.files, *self.symlinks)}
        while True:
            name = f"{self.chance.choice(self.folders)}/{self.chance.choice(NAMES)}"
            if (name := f"{name}{self.chance.choice(['', '', '', self.chance.randrange(99)])}.md").lower() not in taken:
                return name

    def _elsewhere(self):
        """A page that isn't there, one that git may ignore, or a symlink."""
        return self.chance.choice([self._free_name(), "out/report.md", *sorted(self.symlinks)])

    def _section(self):
        return f"\n## {self.chance.choice(TITLES)}\n\n{prose(self.chance.random())}\n"

    def add_page(self):
        self.files[self._free_name()] = "".join(self._section() for _ in range(3))

    def add_reference(self):
        pick = self.chance.choice
        source, target = self._page(), pick([self._page(), self._page(), pick(sorted(self.files)), self._elsewhere()])
        title = pick([*_HEADING.findall(self.files.get(target, "")), "", "", pick(TITLES)])
        fragment = _fragment(title)
        path, stem = posixpath.relpath(target, posixpath.dirname(source) or "."), posixpath.splitext(target)[0]
        if target.startswith("manual/docs/") and self.chance.random() < 0.6:
            name = f"manual/memos/{self.chance.randrange(999)}.md"
            self.files[name] = memo(target.removeprefix("manual/docs/") + fragment, body=prose(name))
            return
        label = prose(self.chance.random(), 2)
        self.files[source] += "\n{}\n".format(
            pick(
                [
                    f"[{label}]({quote(path)}{fragment})",
                    f"[{label}](<./{path}{fragment}> 'title')",
                    f"[{label}](/{quote(target)}{fragment})",
                    f"[{label}]({quote(posixpath.splitext(path)[0])}{fragment})",
                    f"[{label}]({quote(posixpath.dirname(path) or '.')}/{fragment})",
                    f"[{label}]\n\n[{label}]: {quote(path)}{fragment}",
                    f'<a href="{quote(path)}{fragment}">{label}</a>',
                    f"{label} [[{posixpath.basename(stem)}{'#' * bool(title)}{title}]]",
                    f"{label} `{target}`",
                    f"@include: {quote(path)}",
                ]
            )
        )

    def add_loose_reference(self):
        pick, target = self.chance.choice, self._page()
        title = pick([*_HEADING.findall(self.files[target]), "", ""])
        place = pick([target, f"https://{HUB}/blob/main/{quote(target)}"]) + _fragment(title)
        ending = pick(["\n", "\r\n"])
        source = pick([name for name in ("app/main.c", "AGENTS.md") if name in self.files] or [target])
        self.files[source] += f"{ending}// {prose(self.chance.random(), 2)} See {place}.{ending}"

    def add_symlink(self):
        """To a page, or to a folder."""
        name, page = self._free_name(), self._page()
        name, target = self.chance.choice([(name, page), (f"alias-{len(self.symlinks)}", posixpath.dirname(page))])
        self.symlinks[name] = posixpath.relpath(target or ".", posixpath.dirname(name) or ".")

    def edit_ignores(self):
        self.files[".gitignore"] = self.chance.choice(["out/\n", "# out/\n", "out/\n!out/\n", "/out\n*.tmp\n", ""])

    def delete_file(self):
        del self.files[self.chance.choice(sorted(self.files))]

    def move_page(self):
        self.files[self._free_name()] = self.files.pop(self._page())

    def move_folder(self):
        old = self.chance.choice(self.folders)
        new = f"{old}-{self.chance.randrange(999)}"
        self.files = {re.sub(f"^{re.escape(old)}/", f"{new}/", name): text for name, text in self.files.items()}

    def reword_heading(self):
        page = self._page()
        self.files[page] = _HEADING.sub(f"## {self.chance.choice(TITLES)}", self.files[page], count=1)

    def insert_section(self):
        page = self._page()
        self.files[page] = self.files[page].replace("\n## ", f"{self._section()}\n## ", 1)

    def move_section(self):
        page = self._page()
        if section := _SECTION.search(self.files[page]):
            self.files[page] = self.files[page].replace(section[0], "")
            self.files[self._page()] += f"\n{section[0]}"

    def delete_line(self):
        name = self.chance.choice(sorted(self.files))
        lines = self.files[name].split("\n")
        if not name.endswith(".toml"):
            del lines[self.chance.randrange(len(lines))]
        self.files[name] = "\n".join(lines)

    def use_crlf(self):
        page = self._page()
        self.files[page] = self.files[page].replace("\r", "").replace("\n", "\r\n")

    def start(self, repo):
        """Commit the first state."""
        for _ in range(2 if os.name == "posix" else 0):
            self.add_symlink()
        for _ in range(6):
            self.add_reference()
        self._write(repo, gone=())
        repo.commit()

    def _write(self, repo, gone):
        # Symlinks come last, so that no file is written through one.
        for name in self.symlinks:
            (repo.path / name).unlink(missing_ok=True)
        repo.write(dict.fromkeys(gone) | self.files)
        for name, target in self.symlinks.items():
            (repo.path / name).parent.mkdir(parents=True, exist_ok=True)
            (repo.path / name).symlink_to(target)

    def edit(self, repo, keep_paths=False):
        """Make a few edits, and write them."""
        edits = [self.add_page, self.add_reference, self.delete_file, self.delete_line, self.use_crlf]
        edits += [self.reword_heading, self.reword_heading, self.insert_section, self.move_section]
        edits += [self.edit_ignores, *([self.add_symlink] if os.name == "posix" else [])]
        edits += [] if keep_paths else [self.move_page, self.move_page, self.move_folder]
        before = set(self.files)
        for edit in self.chance.choices(edits, k=self.chance.randint(1, 4)):
            edit()
        self._write(repo, gone=before - self.files.keys())
