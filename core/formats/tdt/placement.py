"""Place a tree that comes without sentences on the TimeBank document that it names."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.document import DCT, ROOT, Document, TreeEdge
from timeloom.core.files.data_folder import TIMEBANK, document_names
from timeloom.core.files.messages import skipped_note
from timeloom.core.files.paths import data_folder
from timeloom.core.formats.tdt.alignment import align_nodes
from timeloom.core.formats.tdt.edges import DCT_NODE, LABELS, ROOT_NODE, Listing, check_listing
from timeloom.core.formats.timeml.timebank import timeml_document


def place_listed_tree(listing: Listing) -> Document:
    """A tree from a user's file that has no sentences."""
    check_listing(listing, {DCT_NODE})
    if not (data_folder() / TIMEBANK).is_dir() or listing.id not in document_names(
        TIMEBANK, ".tml"
    ):
        cause = (
            "there are no sentences before EDGE_LIST. If this is a tree over TimeBank, get the "
            "text with `timeloom data download tempeval3`."
        )
        raise listing.file_error(listing.line, cause)
    return place_tree(listing)


def place_tree(listing: Listing) -> Document:
    """A tree on the TimeBank document that it names, whose other mentions are left out."""
    document = timeml_document(TIMEBANK, listing.id)
    if len(listing.edges) > 2 * len(document.mentions) + 1:
        raise listing.file_error(
            listing.line, "the tree has far more nodes than TimeBank has mentions."
        )
    ids = {ROOT_NODE: ROOT, DCT_NODE: DCT} | align_nodes(listing.edges, document)
    edges = sorted(edge for edge in listing.edges if edge.child != DCT_NODE)
    tree = tuple(
        TreeEdge(ids[edge.child], ids[edge.parent], LABELS[edge.label])
        for edge in edges
        if edge.child in ids and edge.parent in ids
    )
    placed, unplaced = set(ids.values()), len(edges) - len(tree)
    return replace(
        document,
        mentions=tuple(mention for mention in document.mentions if mention.id in placed),
        relations=(),
        tree=tree,
        notes=skipped_note(unplaced, "of the tree's edges, whose nodes match no TimeML mention"),
        extra={"unplaced_edges": unplaced, "dct_edge": len(edges) < len(listing.edges)},
    )
