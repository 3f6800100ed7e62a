"""Seeded Markdown to measure on, when no folder is given."""

import random
from itertools import product
from posixpath import dirname, relpath

WORDS = ["".join(parts) for parts in product("bdfgklmnprstvz", "aeiou", "lmnrst", ("a", "en", "ion", "ers"))]
SECTIONS = 8


def sentence(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(8, 18))).capitalize() + "."


def paragraph(chance, sentences=5):
    return "\n".join(sentence(chance) for _ in range(sentences))


def linked_pages(count=1000):
    """Pages of about 10 KB in 20 folders, each section with a link to a heading elsewhere."""
    chance = random.Random(1)
    names = [f"area-{number % 20}/{chance.choice(WORDS)}-{number}.md" for number in range(count)]
    titles = {name: [" ".join(chance.sample(WORDS, 3)) for _ in range(SECTIONS)] for name in names}
    pages = {}
    for name in names:
        parts = [f"# {' '.join(chance.sample(WORDS, 3)).title()}"]
        for title in titles[name]:
            target = chance.choice(names)
            link = f"{relpath(target, dirname(name))}#{chance.choice(titles[target]).replace(' ', '-')}"
            parts += [f"## {title}", paragraph(chance), f"See [{chance.choice(WORDS)}]({link}).", paragraph(chance)]
        pages[name] = "\n\n".join(parts) + "\n"
    return pages


def code_files(count, lines):
    """Fifty to a folder, each with its own bytes."""
    chance = random.Random(5)
    stock = [
        f"{chance.choice(WORDS)} = {chance.choice(WORDS)}({', '.join(chance.sample(WORDS, 4))})\n" for _ in range(5000)
    ]
    return {
        f"src/package{number // 2000}/part{number // 50 % 40}/module_{number}.py": f"# Module {number}\n"
        + "".join(chance.choices(stock, k=lines))
        for number in range(count)
    }
