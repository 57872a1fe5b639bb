import io
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def require(present, reason):
    """Skip for want of something, except in CI, where every test must run."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep the tests out of the user's own data and cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIMELOOM_HOME", str(tmp_path_factory.mktemp("home")))
        if "TIMELOOM_CACHE" not in os.environ:
            patch.setenv("TIMELOOM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("TIMELOOM_DATA", "")
    require(folder and Path(folder, "tempeval3").is_dir(), "set TIMELOOM_DATA to the corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    require(found, "no chromium on PATH")
    return found


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """The absolute path of a random four-layer BERT that reads characters."""
    import string

    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("backbone")
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *string.punctuation]
    pieces += [f"##{letter}" for letter in letters] + ["##ed", "##ing", "##day", "the"]
    tokenizer = Tokenizer(
        models.WordPiece({piece: index for index, piece in enumerate(pieces)}, unk_token="[UNK]")
    )
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=4, **shape)).save_pretrained(
        folder
    )
    return str(folder)


@pytest.fixture(scope="session")
def run_cli():
    """Runs ``timeloom ARGS`` in this process, and gives its exit code, output and messages."""

    def run(*arguments, stdin=b""):
        from timeloom._cli import main

        streams = [io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (stdin, b"", b"")]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", ["timeloom", *map(str, arguments)])
            for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
                patch.setattr(sys, name, stream)
            with pytest.raises(SystemExit) as stopped:
                main()
        for stream in streams:
            stream.flush()
        out, err = (stream.buffer.getvalue().decode() for stream in streams[1:])
        return SimpleNamespace(code=stopped.value.code, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def news():
    import timeloom

    return timeloom.load("news")
