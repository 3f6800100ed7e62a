"""What a review adds to findings: questions, summaries and an order of work."""

from collections.abc import Mapping
from typing import NamedTuple

from ascribe_hooks.model.findings import Finding, Report

LAST = 100  # the rank of a finding on a page that nobody keeps current


class Region(NamedTuple):
    path: str
    start: int
    end: int
    text: str | None = None  # those lines, when they are short enough to carry along


class Question(NamedTuple):
    kind: str
    question: str
    regions: list[Region]
    rank: float  # among its kind: the highest is asked first


class CollectionSummary(NamedTuple):
    root: str
    layout: str
    pages: int
    references: int
    findings: int
    anchors: tuple[int, int] | None  # of memo-index: how many hold, and how many there are
    folders: Mapping[str, int]  # pages in each top folder
    links: Mapping[tuple[str, str], int]  # from one top folder to another


class Action(NamedTuple):
    """One rule's findings, as a thing to do."""

    rule: str
    level: str
    meaning: str
    items: list[list[Finding]]  # by rank, each with the findings of one cause

    @property
    def findings(self) -> list[Finding]:
        return [finding for item in self.items for finding in item]

    @property
    def can_wait(self) -> bool:
        return self.items[0][0].problem.rank == LAST


class Review(NamedTuple):
    today: str
    report: Report
    collections: list[CollectionSummary]
    actions: list[Action]  # the most pressing first
    questions: list[Question]
    questions_left_out: int
    skipped: list[str]  # rules
    skipped_because: str
    is_narrowed: bool  # paths were given, so the text report is not cut short
