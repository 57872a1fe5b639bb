"""A training recipe: a TOML file, shipped or the user's own."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from timeloom.core.errors import TimeloomError

Recipe = Mapping[str, Any]
_Section = TypeVar("_Section", bound=BaseModel)
_SHIPPED = Path(__file__).parent / "recipes"


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def read_recipe(name: str) -> dict[str, Any]:
    path = _SHIPPED / f"{name}.toml" if name in shipped_recipes() else Path(name)
    if not path.is_file():
        raise TimeloomError(
            f"There is no recipe {name!r}. Name one of {', '.join(shipped_recipes())}, "
            "or a TOML file."
        )
    try:
        return {"name": path.stem} | tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise TimeloomError(f"Cannot read the recipe {path}: {error}.") from None


def checked(shape: type[_Section], data: object, where: str = "The recipe") -> _Section:
    """Validate part of a recipe or of a bundle's config."""
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(str(part) for part in fault["loc"])
        raise TimeloomError(f"{where}, {key}: {fault['msg']}.") from None
