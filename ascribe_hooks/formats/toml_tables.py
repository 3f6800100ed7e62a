"""TOML, with errors that name the file and the key."""

from typing import Any, TypeVar

from ascribe_hooks.model.errors import CannotRun, Unreadable
from ascribe_hooks.text.source import decode

T = TypeVar("T")

_TYPE_NAMES = {str: "a string", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


class Table:
    def __init__(self, path: str, values: dict[str, Any], prefix: str = "") -> None:
        self.path, self.values, self._prefix = path, values, prefix

    @staticmethod
    def parse(path: str, data: bytes) -> "Table":
        import tomllib

        try:
            return Table(path, tomllib.loads(decode(data)))
        except Unreadable as error:
            raise CannotRun(f"{path} {error}") from None
        except ValueError as error:
            raise CannotRun(f"{path} is not valid TOML: {error}") from None
        except RecursionError:
            raise CannotRun(f"{path} is nested too deeply") from None

    def error(self, key: str, cause: str) -> CannotRun:
        return CannotRun(f"{self.path}: `{self._prefix}{key}` {cause}")

    def get(self, key: str, kind: type[T], default: T) -> T:
        value = self.values.get(key, default)
        if type(value) is not kind:
            raise self.error(key, f"must be {_TYPE_NAMES[kind]}")
        return value

    def table(self, key: str) -> "Table":
        return Table(self.path, self.get(key, dict, {}), f"{self._prefix}{key}.")

    def tables(self, key: str) -> list["Table"]:
        found = self.get(key, list, [])
        if not all(type(item) is dict for item in found):
            raise self.error(key, f"must be a list of tables, each written [[{key}]]")
        return [Table(self.path, item, f"{self._prefix}{key}.") for item in found]

    def strings(self, key: str) -> list[str]:
        found = self.get(key, list, [])
        if not all(type(item) is str for item in found):
            raise self.error(key, "must be a list of strings")
        return found

    def choice(self, key: str, choices: tuple[str, ...], default: str = "") -> str:
        value = self.get(key, str, default)
        if key in self.values and value not in choices:
            raise self.error(key, f"is `{value}`, and must be one of: {', '.join(choices)}")
        return value

    def positive(self, key: str) -> int:
        value = self.get(key, int, 0)
        if value < 1:
            raise self.error(key, "must be 1 or more")
        return value
