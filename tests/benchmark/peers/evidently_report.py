"""Evidently's classification report on two score files. Prints the candidate's ROC-AUC."""

import sys

import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, Report
from evidently.presets import ClassificationPreset

task = BinaryClassification(target="label", prediction_probas="score")
reference, candidate = (
    Dataset.from_pandas(pd.read_csv(path), DataDefinition(classification=[task]))
    for path in sys.argv[1:]
)
report = Report([ClassificationPreset()]).run(candidate, reference)
report.save_html("evidently.html")
print(next(m["value"] for m in report.dict()["metrics"] if m["metric_name"].startswith("RocAuc")))
