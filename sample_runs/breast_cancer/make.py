"""Out-of-fold scores of three models on the data that scikit-learn ships as load_breast_cancer.

Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg, Street and Mangasarian; UCI Machine
Learning Repository, CC BY 4.0. Malignant is positive here.
"""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

features, benign = load_breast_cancer(return_X_y=True)
malignant = 1 - benign
models = {
    "naive_bayes": GaussianNB(),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "forest": RandomForestClassifier(300, random_state=0),
}
folds = StratifiedKFold(5, shuffle=True, random_state=0)
scores = {
    name: cross_val_predict(model, features, malignant, cv=folds, method="predict_proba")[:, 1]
    for name, model in models.items()
}
pd.DataFrame({"label": malignant, **scores}).to_csv(
    Path(__file__).parent / "scores.csv", index=False
)
