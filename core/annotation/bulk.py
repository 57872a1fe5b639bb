"""Accept many suggestions at once, leaving out those that would make a contradiction."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.annotation.draft import Draft, Key, Part, pair_key
from timeloom.core.annotation.edits import Judge, changes_for, with_changes
from timeloom.core.annotation.facts import Facts
from timeloom.core.relations.algebra import VAGUE


def consistent_part(draft: Draft, edit: Judge) -> Judge:
    """Keep the suggestions that agree with every decision and with those listed before them."""
    while True:
        changes = changes_for(draft, edit)
        facts = Facts(with_changes(draft, changes))
        # A clash begins with the decision that closed it, which is the last of them to be listed.
        culprits = {
            new[0] for clash in facts.clashes if (new := [key for key in clash if key in changes])
        }
        if (smaller := _without(edit, culprits)) == edit:
            break
        edit = smaller
    # "Cannot tell" is untrue of a pair whose order follows from the others.
    links = (link for link in edit.links if link[1] != VAGUE or not facts.label(link[0], link[2]))
    return replace(edit, links=tuple(links))


def _without(edit: Judge, keys: set[Key]) -> Judge:
    def free(*names: str) -> bool:
        return all(Key(Part.MENTION, name) not in keys for name in names)

    return replace(
        edit,
        mentions=tuple(filter(free, edit.mentions)),
        dates=tuple(date for date in edit.dates if free(date[0])),
        links=tuple(
            (source, label, target)
            for source, label, target in edit.links
            if free(source, target) and pair_key(source, target) not in keys
        ),
        edges=tuple(
            (child, label, parent)
            for child, label, parent in edit.edges
            if free(child, parent) and Key(Part.EDGE, child) not in keys
        ),
    )
