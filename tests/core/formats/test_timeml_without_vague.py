import json

import timeloom
from timeloom.core.corpora.samples import samples


def test_vague_links_are_left_out_only_when_asked(run_cli, tmp_path):
    document = next(
        item.document
        for item in samples()
        if any(link.label == "VAGUE" for link in item.document.relations)
    )
    given = json.dumps(document.to_dict()).encode()
    labels = {}
    for format_ in ("timeml", "timeml-no-vague"):
        result = run_cli(
            "convert", "-", "--format", format_, "--out", tmp_path / format_, stdin=given
        )
        assert result.code == 0, result.err
        (written,) = timeloom.read(tmp_path / format_)
        labels[format_] = [link.label for link in written.relations]
    assert "VAGUE" in labels["timeml"]
    assert labels["timeml-no-vague"] == [x for x in labels["timeml"] if x != "VAGUE"] != []
