"""List where each public corpus comes from, who made it, and on what terms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from timeloom.core.errors import TimeloomError
from timeloom.core.files.data_folder import MATRES_PLATINUM, PLATINUM, TDG_TEST

HOST = "https://raw.githubusercontent.com"
ARCHIVE_HOST = "https://codeload.github.com"
_NING = "qiangning/StructTempRel-EMNLP17/d6518a5a79d940d749c95ee5b72830714b132238/data"
_TEMPEVAL = f"{_NING}/TempEval3"
_CAEVO = "nchambers/caevo/86af3c584d7cc70ee09ef851971f055c568246a9/src/main/resources/annotations"
_HAN = "rujunhan/EMNLP-2020/5b2ee54c905753266bfe43c745673e405b7a1316/data/tbd"
_ROSS = "bnmin/tdp_ranking/e24ba24251b912ef6490c25308ad3befce640825/data"
_MATRES = "qiangning/MATRES/ccac302b546401a1e55f2bd6097913083b5cd8d6"
_TDG = "Jryao/temporal_dependency_graphs_crowdsourcing/8eac7a181398240b40409bd0e57218307ed0dd03"
_MACCROBAT = "kaushik-5/MedNer/eadb31613050f3c7510ca66ff140d99e312100e4/dataset"
_STORYLINE = "tommasoc80/EventStoryLine/46edefee5e82e0917b823abe0a18bf8c7770f15c"
_ECB = "cltl/ecbPlus/3aa071e12fd08fc0705b16bb1841e7a9c5c22420/ECB+_LREC2014"
_SYNTIME = "xszhong/syntime/1aef302b7d0682f2cd5f834b79ce267edfeb3cfa/syntime/resources"
_TIMESET = "kimihiroh/timeset/fc83777defb3bd8f16ed3de6efc9bdd7028c411c/data/brat"
_NARRATIVE = "text-machine-lab/nt/742735e5434ef46f2bb88ebb9126bab96af34647/corpus/timebank"
_WEB_NEWS_TERMS = "Annotation CC BY 3.0; the news text remains under its publishers' copyright"
_NEWS_TERMS = "Released for research; the news text remains under its publishers' copyright"
_SEE_SOURCE = "See the source repository"


@dataclass(frozen=True)
class CorpusSource:
    """``places`` maps the start of a local path to the repository, commit and path it is from."""

    name: str
    what: str
    credit: str
    terms: str
    places: Mapping[str, str] = field(hash=False)
    needs: tuple[str, ...] = ()
    # Files that have no checksum, since the project has never held a copy.
    unchecked: tuple[str, ...] = ()

    def checksums(self) -> dict[str, str | None]:
        """The SHA-256 of each file, by its path under the data folder."""
        if self.unchecked:
            return dict.fromkeys(self.unchecked)
        return {
            path: sum_
            for path, sum_ in pinned_checksums().items()
            if path.startswith(f"{self.name}/")
        }

    def remote(self, path: str) -> str:
        start = max((start for start in self.places if path.startswith(start)), key=len)
        return self.places[start] + path.removeprefix(start)

    @property
    def repositories(self) -> list[str]:
        parts = [place.split("/") for place in self.places.values()]
        return [f"github.com/{owner}/{name} at {commit[:7]}" for owner, name, commit, *_ in parts]


SOURCES = {
    source.name: source
    for source in (
        CorpusSource(
            "tempeval3",
            "TimeBank (183 documents) and AQUAINT (73) in TimeML: corpora timebank and aquaint",
            "Pustejovsky et al. 2003; UzZaman et al. 2013",
            _NEWS_TERMS,
            {"tempeval3/": f"{_TEMPEVAL}/Training/TBAQ-cleaned/"},
            # Its lists of documents give TimeBank its splits.
            needs=("timebank-dense",),
        ),
        CorpusSource(
            "timebank-dense",
            "Every nearby pair of 36 TimeBank documents",
            "Cassidy et al. 2014",
            "BSD-style",
            {
                "timebank-dense/alldocs": f"{_CAEVO}/merged/alldocs",
                "timebank-dense/": f"{_HAN}/",
            },
            needs=("tempeval3",),
        ),
        CorpusSource(
            "matres",
            "The order in which the verb events of TimeBank and AQUAINT start",
            "Ning, Wu and Roth 2018",
            _SEE_SOURCE,
            {"matres/": f"{_MATRES}/"},
            needs=("tempeval3", "timebank-dense"),
        ),
        CorpusSource(
            "tdt",
            "Temporal dependency trees on TimeBank: corpora tdt and tdt-expert",
            "Zhang and Xue 2019; splits by Ross, Cai and Min 2020",
            "BSD-2",
            {"tdt/": f"{_ROSS}/"},
            needs=("tempeval3", "timebank-dense"),
        ),
        CorpusSource(
            "tdg",
            "Temporal dependency graphs on Wikinews: 400 train and 50 dev documents",
            "Yao, Qiu, Min and Xue 2020",
            _SEE_SOURCE,
            {"tdg/": f"{_TDG}/tdg_data/"},
        ),
        CorpusSource(
            "maccrobat",
            "200 clinical case reports in brat",
            "Caufield 2019, doi:10.6084/m9.figshare.9764942.v2",
            "CC BY 4.0",
            {"maccrobat/": f"{_MACCROBAT}/"},
        ),
        CorpusSource(
            "eventstoryline",
            "233 web news stories with events tied to dates (version 1.5, topics up to 35)",
            "Caselli and Vossen 2017",
            _WEB_NEWS_TERMS,
            {"eventstoryline/": f"{_STORYLINE}/annotated_data/v1.5/"},
        ),
        CorpusSource(
            "ecbplus",
            "Mentions of the same event, within and across news stories (topics up to 35)",
            "Cybulska and Vossen 2014",
            _WEB_NEWS_TERMS,
            {"ecbplus/": f"{_STORYLINE}/ECB+_LREC2014/ECB+/", "ecbplus/ECB": f"{_ECB}/ECB"},
        ),
        CorpusSource(
            "meantime",
            "30 Wikinews stories on Apple, with dated events",
            "Minard et al. 2016",
            "CC BY 4.0",
            {"meantime/": f"{_NING}/meantime_newsreader_english_oct15/"},
        ),
        CorpusSource(
            "wikiwars",
            "16 Wikipedia histories of wars, with time values",
            "Mazur and Dale 2010",
            "CC BY-SA 3.0",
            {"wikiwars/": f"{_SYNTIME}/wikiwars/trainingset/tml/"},
        ),
        CorpusSource(
            "timeset",
            "18 Wikinews stories with their salient events in order",
            "The authors of TimeSET",
            "CC BY 4.0",
            {"timeset/": f"{_TIMESET}/dev/"},
        ),
        CorpusSource(
            "narrativetime",
            "A second annotation of TimeBank-Dense's 14 dev and test documents",
            "Rogers et al., NarrativeTime",
            "MIT",
            {"narrativetime/": f"{_NARRATIVE}/nt_converted_to_tml/a1/"},
            needs=("tempeval3", "timebank-dense"),
        ),
        CorpusSource(
            "platinum",
            "TempEval-3's test set, with MATRES's labels: corpora platinum and matres-platinum",
            "UzZaman et al. 2013; Ning, Wu and Roth 2018",
            _NEWS_TERMS,
            {f"{PLATINUM}/": f"{_TEMPEVAL}/Evaluation/te3-platinum/", "matres/": f"{_MATRES}/"},
            unchecked=(MATRES_PLATINUM,),
        ),
        CorpusSource(
            "tdg-test",
            "The test split of tdg",
            "Yao, Qiu, Min and Xue 2020",
            _SEE_SOURCE,
            {"tdg/": f"{_TDG}/tdg_data/"},
            unchecked=(TDG_TEST,),
        ),
    )
}
_HOLDERS = {
    "timebank": "tempeval3",
    "aquaint": "tempeval3",
    "tdt-expert": "tdt",
    "matres-platinum": "platinum",
}
# A file that serves as well as a pinned one: MEANTIME's instances, cut down to the Apple stories'.
EQUIVALENTS = {
    "79d682aff9ad823c4ab1d95196500361a3d3121ffdb322c98a9021181401100d": (
        "c797ec0624189755e9c58cf1a328e1f0d327ee39a03d731503099eb1c1b785cf"
    )
}


@cache
def pinned_checksums() -> dict[str, str]:
    lines = Path(__file__).with_name("checksums.txt").read_text(encoding="ascii").splitlines()
    return {path: checksum for checksum, path in map(str.split, lines)}


def find_source(name: str) -> CorpusSource:
    """By its own name, or that of a corpus in it."""
    if (key := _HOLDERS.get(name.lower(), name.lower())) not in SOURCES:
        raise TimeloomError(f"There is no corpus {name!r}; use one of {', '.join(SOURCES)}.")
    return SOURCES[key]


def with_needs(sources: Iterable[CorpusSource]) -> list[CorpusSource]:
    names = [name for source in sources for name in (*source.needs, source.name)]
    return [SOURCES[name] for name in dict.fromkeys(names)]
