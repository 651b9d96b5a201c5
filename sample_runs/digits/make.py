"""Two small networks, each trained with five seeds, on the data scikit-learn ships as load_digits.

Data: Optical Recognition of Handwritten Digits, by Alpaydin and Kaynak; UCI Machine Learning
Repository, CC BY 4.0.
"""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

HIDDEN_UNITS = {"narrow": 8, "wide": 64}
SEEDS = range(1, 6)

folder = Path(__file__).parent
pixels, digits = load_digits(return_X_y=True)
train, test = train_test_split(range(len(digits)), test_size=600, stratify=digits, random_state=0)
test = sorted(test)
pd.DataFrame({"id": test, "label": digits[test]}).to_csv(folder / "labels.csv", index=False)

for name, units in HIDDEN_UNITS.items():
    (folder / name).mkdir(exist_ok=True)
    for seed in SEEDS:
        network = MLPClassifier(
            [units], early_stopping=True, learning_rate_init=0.01, random_state=seed
        )
        network.fit(pixels[train] / 16, digits[train])
        scores = pd.DataFrame(network.predict_proba(pixels[test] / 16), pd.Index(test, name="id"))
        scores.add_prefix("p").to_csv(folder / name / f"seed{seed}.csv", float_format="%.3g")
