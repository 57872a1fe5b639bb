"""Settings to and from ``timeloom-settings/1`` JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from timeloom.core.constraints.settings import Constraint, Settings
from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically

FORMAT = "timeloom-settings/1"
_OPTIONS = tuple(field.name for field in fields(Settings))
_TRIPLET = ("source_type", "target_type", "relation")
_REMARKS = ("format", "note")


def settings_to_dict(settings: Settings) -> dict[str, Any]:
    data: dict[str, Any] = {"format": FORMAT}
    for name, value in asdict(settings).items():
        if isinstance(value, tuple):
            value = list(value)
        data[name] = value.value if isinstance(value, StrEnum) else value
    return data


def settings_from_dict(data: object, base: Settings | None = None) -> Settings:
    """An option that is left out keeps its value in ``base``."""
    if not isinstance(data, Mapping):
        raise TimeloomError(f"Settings must be a JSON object, not {type(data).__name__}.")
    if (version := data.get("format", FORMAT)) != FORMAT:
        raise TimeloomError(f"The format is {version!r}; this version of Timeloom reads {FORMAT}.")
    given = {name: value for name, value in data.items() if name not in _REMARKS}
    for name, value in given.items():
        if name not in _OPTIONS:
            raise TimeloomError(f"Unknown option {name!r}; use {', '.join(_OPTIONS)}.")
        if name.endswith("constraints"):
            given[name] = _constraints(name, value)
    return replace(base or Settings(), **given)


def settings_to_json(settings: Settings, note: str | None = None) -> str:
    """``note`` says where the settings came from; readers pass over it."""
    return (
        json.dumps(settings_to_dict(settings) | ({"note": note} if note else {}), indent=1) + "\n"
    )


def settings_from_json(data: bytes, name: str, base: Settings | None = None) -> Settings:
    try:
        return settings_from_dict(json.loads(data), base)
    except json.JSONDecodeError as error:
        raise TimeloomError(f"{name}, line {error.lineno}: not JSON ({error.msg}).") from None
    except (ValueError, RecursionError):
        raise TimeloomError(f"{name} is not a settings file, which is JSON in UTF-8.") from None
    except TimeloomError as error:
        raise TimeloomError(f"{name}: {error}") from None


def read_settings(path: Path, base: Settings | None = None) -> Settings:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise TimeloomError(f"Cannot read the settings file {path}: {error.strerror}.") from None
    return settings_from_json(data, str(path), base)


def write_settings(path: Path, settings: Settings, note: str | None = None) -> None:
    write_atomically(path, settings_to_json(settings, note))


def _constraints(option: str, rows: object) -> tuple[Constraint, ...]:
    if not isinstance(rows, list):
        raise TimeloomError(f"The option {option} must be a list, not {rows!r:.60}.")
    found = []
    for number, row in enumerate(rows, 1):
        where = f"Entry {number} of {option}"
        if not isinstance(row, Mapping) or not all(isinstance(row.get(k), str) for k in _TRIPLET):
            raise TimeloomError(f"{where} must be an object with {', '.join(_TRIPLET)}.")
        if unknown := sorted(row.keys() - {*_TRIPLET, "prior"}):
            raise TimeloomError(f"{where} has the unknown key {unknown[0]!r}.")
        source, target, relation = (row[key].strip().upper() for key in _TRIPLET)
        try:
            found.append(Constraint(source, target, relation, row.get("prior")))
        except TimeloomError as error:
            raise TimeloomError(f"{where}: {error}") from None
    return tuple(found)
