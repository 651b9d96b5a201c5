"""Each audience's phrases for ours, and a document put into them."""

from dataclasses import is_dataclass, replace
from typing import Any

from comparer.document import types as doc
from comparer.translation import translated

AUDIENCES = ("clinical", "credit")
KEPT = None
# Ours, then each audience's. A phrase that is kept shields the shorter ones within it.
TABLE: dict[str, tuple[str | None, str | None]] = {
    "row": ("patient", "applicant"),
    "test row": ("test patient", "test applicant"),
    "true case": ("case", "bad"),
    "case": (KEPT, "bad"),
    "best case": (KEPT, KEPT),
    "worst case": (KEPT, KEPT),
    "positive row": ("case", "bad"),
    "negative row": ("non-case", "good"),
    "negatives": ("non-cases", "goods"),
    "typical negative": ("typical non-case", "typical good"),
    "random negative": ("random non-case", "random good"),
    "alert": ("positive result", "decline"),
    "false alert": ("false positive", "declined good"),
    "alerts reviewed": ("patients flagged", "applicants declined"),
    "review": ("positive result", "decline"),
    "raise": ("give", "make"),
    "flag": (KEPT, "decline"),
    "flagged": (KEPT, "declined"),
    "flagging": (KEPT, "declining"),
    "flagging nothing": ("flagging no one", "declining no one"),
    "flagging everything": ("flagging everyone", "declining everyone"),
    "flag nothing": ("flag no one", "decline no one"),
    "flag everything": ("flag everyone", "decline everyone"),
    "passed": ("cleared", "approved"),
    "gate passed": (KEPT, KEPT),
    "threshold": (KEPT, "cut-off"),
    "workload": ("caseload", "decline volume"),
    "for the same work": ("for as many patients flagged", "for as many declines"),
    "is worked": ("is flagged", "is declined"),
    "worked whole": ("flagged whole", "declined whole"),
    "work the top ones": ("flag the top ones", "decline the top ones"),
    "working the top": ("flagging the top", "declining the top"),
    "would be real": ("would be true", "would have gone bad"),
    "how much of that work is real": ("how many of those are cases", "how many declines are bads"),
    "how much of it is real": ("how many of those are cases", "how many declines are bads"),
    "prevalence": (KEPT, "bad rate"),
    "recall": ("sensitivity", "capture rate"),
    "precision": ("PPV", "hit rate"),
    "negative predictive value": ("NPV", KEPT),
    "average precision": (KEPT, KEPT),
    "avg. precision": (KEPT, KEPT),
    "lift": (KEPT, "multiple of baseline"),
    "lift divides": (KEPT, "the multiple of baseline divides"),
    "lift by decile": (KEPT, KEPT),
    "decile’s lift": (KEPT, KEPT),
}
# Rows that share a cluster may be one person's.
CLUSTERED = {"row": "record", "test row": "test record"}

# The document's fields that hold our words: a sentence, or a list or mapping of them.
SENTENCES = {
    "caption",
    "conclusion",
    "description",
    "disagreement",
    "dissent",
    "explanation",
    "guards_allow",
    "gaps_conclusion",
    "headline",
    "labels",
    "message",
    "misses",
    "must_stay_true",
    "operating_point",
    "rate_labels",
    "scope",
    "summary",
    "why",
}


def vocabulary_of(audience: str, clustered: bool = False) -> dict[str, str]:
    if audience not in AUDIENCES:
        return {}
    column = AUDIENCES.index(audience)
    phrases = {ours: theirs[column] or ours for ours, theirs in TABLE.items()}
    return phrases | CLUSTERED if clustered else phrases


def for_audience[Document: doc.Comparison](document: Document, audience: str) -> Document:
    if not (vocabulary := vocabulary_of(audience, document.data.clustered)):
        return document

    def reworded(part: Any, is_ours: bool = False) -> Any:
        if isinstance(part, str):
            return translated(part, vocabulary) if is_ours else part
        if isinstance(part, list):
            return [reworded(each, is_ours) for each in part]
        if isinstance(part, dict):
            return type(part)({key: reworded(each, is_ours) for key, each in part.items()})
        if is_dataclass(part) and not isinstance(part, type):
            fields = {name: reworded(each, name in SENTENCES) for name, each in vars(part).items()}
            return replace(part, **fields)
        return part

    worded: Document = reworded(document)
    return replace(worded, rule=replace(worded.rule, vocabulary=vocabulary))
