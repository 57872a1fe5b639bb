"""Decide which projects a visitor may open.

On loopback the visitor owns the machine, and may open any. On a shared server they may open the
named projects, the folders that the operator allows, and a private project whose link they hold.
"""

from __future__ import annotations

import ipaddress
import os
import re
import secrets
from itertools import count
from pathlib import Path

import streamlit as st

from timeloom.core.annotation.store.database import (
    SUFFIX,
    default_project,
    is_project,
    known_projects,
)
from timeloom.core.errors import TimeloomError
from timeloom.core.files.paths import home_folder

ALLOWED_FOLDERS = "TIMELOOM_PROJECT_FOLDERS"
OWN_COOKIE = "timeloom-own-"  # followed by a private project's name
_NAME = re.compile(r"\w[\w -]{0,59}")
_PRIVATE_NAME = re.compile(r"~[0-9a-f]{32}")


def is_shared() -> bool:
    """Whether the app listens on anything but loopback. With no address, it listens on all."""
    address = str(st.get_option("server.address") or "")
    try:
        return not ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address.lower() != "localhost"


def is_private(name: str) -> bool:
    return bool(_PRIVATE_NAME.fullmatch(name))


def own_projects() -> list[str]:
    """The private projects that this browser has started. The first need not exist yet."""
    cookies = (name for name in st.context.cookies if name.startswith(OWN_COOKIE))
    names = (name.removeprefix(OWN_COOKIE) for name in cookies)
    started = [name for name in names if is_private(name) and _private_path(name).exists()]
    first = started[0] if started else f"~{secrets.token_hex(16)}"
    return list(dict.fromkeys([st.session_state.setdefault("annotate.own", first), *started]))


def starting_project() -> str:
    return own_projects()[0] if is_shared() else default_project().stem


def listed_projects() -> list[Path]:
    """The projects that exist and that this visitor may be told of."""
    own = map(_private_path, own_projects()) if is_shared() else ()
    return [*(path for path in own if path.exists()), *known_projects()]


def name_of(path: Path) -> str:
    """What a link calls a project."""
    for name in (path.stem, f"~{path.stem}"):
        if _named_path(name) == path:
            return name
    return str(path)


def title_of(name: str) -> str:
    """What the page calls a project. A private one's name is its secret, and is never shown."""
    if not is_private(name):
        return name if _NAME.fullmatch(name) else Path(name).name
    own = own_projects()
    if name not in own:
        return "Shared with you"
    return "Your own" + (f" ({own.index(name) + 1})" if name != own[0] else "")


def path_of(name: str) -> Path:
    """Find a project's file. A name may be new, and a path must hold a project already."""
    if path := _named_path(name):
        if is_private(name) and not path.exists() and name not in own_projects():
            raise TimeloomError("There is no project at this link. Check that it was copied whole.")
        return path
    # Checked first, so that the answer says nothing about what is on the disk.
    if is_shared() and not _is_allowed(name):
        raise TimeloomError(
            "This server is shared, so it opens projects by name, and not from any path. A name "
            "takes letters, digits, spaces and hyphens. Whoever runs the server can allow a folder "
            "with `timeloom app --projects DIR`."
        )
    if is_project(name):
        return Path(name)
    raise TimeloomError(
        f"{name!r} is neither a project's file nor a name for a new one, which takes letters, "
        "digits, spaces and hyphens."
    )


def unused_path(stem: str) -> Path:
    """Find a place for a visitor's project, which on a shared server is private."""
    if is_shared():
        return _private_path(secrets.token_hex(16))
    names = (f"{stem}{f'-{number}' * (number > 1)}{SUFFIX}" for number in count(1))
    return next(path for name in names if not (path := default_project().with_name(name)).exists())


def _named_path(name: str) -> Path | None:
    if is_private(name):
        return _private_path(name)
    return default_project().with_name(name + SUFFIX) if _NAME.fullmatch(name) else None


def _private_path(name: str) -> Path:
    """In a folder of its own, where ``known_projects`` does not look."""
    return default_project().parent / "private" / (name.removeprefix("~") + SUFFIX)


def _is_allowed(name: str) -> bool:
    further = filter(None, os.environ.get(ALLOWED_FOLDERS, "").split(os.pathsep))
    folders = [os.path.realpath(folder) for folder in (home_folder(), *map(Path, further))]
    return "\0" not in name and any(map(Path(os.path.realpath(name)).is_relative_to, folders))
