"""MEM's own settings: the first fenced `yaml` block of MEM.config.md."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ascribe_hooks.formats.markdown.prose import read_prose
from ascribe_hooks.repo.facts import Reader

if TYPE_CHECKING:
    from ascribe_hooks.formats.yaml_nodes import Node

_CHOICES = {
    "link_style": ("markdown", "wikilink"),
    "mem_source": ("local", "remote"),
    "mem_remote_fail_policy": ("stop", "fallback_local", "fallback_cache"),
}
_TEXTS = (
    "kb_root user_language project_id mem_remote_url mem_update_url mem_upgrade_url mem_manifest_url primary_stack "
    "package_manager build_command test_command run_command default_branch"
)
_OFF = (
    "mem_remote_cache agent_credit document_minor_changes extensions_allow_external_side_effects "
    "extensions_allow_executable_content"
)
_ON = (
    "mem_auto_update update_daily_log create_adr_for_decisions document_troubleshooting auto_create_missing_kb_files "
    "auto_update_kb_after_code_changes move_completed_tasks_to_done move_completed_troubleshooting_to_done "
    "extensions_enabled extensions_require_confirmation extensions_check_updates ask_before_large_reorganization "
    "prefer_small_incremental_updates require_source_references mark_uncertainty"
)
DEFAULTS: dict[str, Any] = {
    **{name: choices[0] for name, choices in _CHOICES.items()},
    **dict.fromkeys(_TEXTS.split(), ""),
    **dict.fromkeys(_OFF.split(), False),
    **dict.fromkeys(_ON.split(), True),
    "kb_language": "en",
    "mem_remote_cache_path": "MEM.remote-cache.md",
    "agent_tmp_dir": ".tmp",
    "agent_tmp_retention_days": 7,
}
RETIRED = {
    "archive_completed_tasks": "move_completed_tasks_to_done",
    "archive_resolved_oneoff_troubleshooting": "move_completed_troubleshooting_to_done",
    "enable_operational_extensions": "extensions_enabled",
    "allow_extension_external_side_effects": "extensions_allow_external_side_effects",
    "require_confirmation_for_extension_side_effects": "extensions_require_confirmation",
    "auto_archive_completed_items": None,
}
# An agent reads these settings, and takes YAML 1.1's booleans for what they are.
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Options(NamedTuple):
    given: Mapping[str, Any] = {}
    faults: Sequence[tuple[int, str, str]] = ()  # line, option, message
    unknown: Sequence[tuple[int, str]] = ()

    def value(self, name: str) -> Any:
        return self.given.get(name, DEFAULTS[name])


OPTIONS = Reader("mem-options", f"{__name__}:read_options", Options._make)


def read_options(data: bytes) -> Options:
    fences = (block for block in read_prose(data).blocks if block.kind == "code")
    block = next((fence for fence in fences if fence.info.lower().split()[:1] in (["yaml"], ["yml"])), None)
    if block is None:
        return Options()
    from ascribe_hooks.formats import yaml_nodes

    try:
        root = yaml_nodes.parse(block.text)
    except yaml_nodes.YamlError as error:
        return Options(faults=[(block.line + 1 + error.line, "", f"the settings are not YAML: {error}")])
    if root.type not in ("map", "null"):
        return Options(faults=[(block.line + 1, "", "the settings must be `option: value` lines")])
    given, faults, unknown, lines = {}, [], [], {}
    for key, node in root.pairs():
        name = key.text
        lines[name] = line = block.line + 1 + key.start[0]
        if name not in DEFAULTS:
            unknown.append((line, name))
        elif expected := _expected(name, node):
            faults.append((line, name, f"`{name}` must be {expected}"))
        elif node.type != "null":
            given[name] = _BOOLEANS[node.text.lower()] if isinstance(DEFAULTS[name], bool) else node.text
    url_is_wrong = any(name == "mem_remote_url" for _, name, _ in faults)
    if given.get("mem_source") == "remote" and not given.get("mem_remote_url") and not url_is_wrong:
        faults.append((lines["mem_source"], "mem_source", "`mem_source` is remote, so `mem_remote_url` must be set"))
    return Options(given, faults, unknown)


def _expected(name: str, node: "Node") -> str | None:
    """What the value should have been, if it is wrong."""
    if name in _CHOICES:
        return None if node.text in _CHOICES[name] else f"one of: {', '.join(_CHOICES[name])}"
    if isinstance(DEFAULTS[name], bool):
        return None if node.text.lower() in _BOOLEANS and not node.style else "true or false"
    if isinstance(DEFAULTS[name], int):
        return None if node.type == "number" and node.text.isdigit() else "a whole number"
    return None if node.type in ("text", "null") else "text or null"
