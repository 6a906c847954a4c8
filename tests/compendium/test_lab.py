"""A reader's own methods, the stopwatch, and simulated interest."""

import time

import numpy as np
import pandas as pd
import pytest

from webmine.compendium import experiments as lab
from webmine.compendium.sources import BookError

OWN = """
import webmine as wm
from sklearn.cluster import AgglomerativeClustering

linkage = AgglomerativeClustering(metric="precomputed", linkage="average")
clusterers = {"Average": wm.as_clusterer(linkage), "Soft": wm.FCMdd(2, m=2)}
"""


def test_own_clusterers_take_the_comparisons_settings(sessions, tmp_path):
    (tmp_path / "mine.py").write_text(OWN)
    own = lab.own_methods(str(tmp_path / "mine.py"))
    assert [model.fit(sessions[:100]).n_clusters_ for model in own.new_clusterers(7).values()] == [7, 7]
    assert own.clusterers["Soft"].n_clusters == 2 and own.new_recommenders() == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\nx = (\n", "line 2: SyntaxError"),
        ("def f():\n    return 1 / 0\n\nf()\n", "line 2: ZeroDivisionError"),
        ("import webmine as wm\nclusterers = {'A': wm.RFSC}", r"line 2: .*write RFSC\(\)"),
        ("import webmine as wm\nclusterers = {'RFSC': wm.RFSC(3)}", "line 2: .*choose another"),
        ("\nrecommenders = [1]", "line 2: .*must be a dict"),
        ("x = 1", "must define"),
    ],
)
def test_a_mistake_in_the_file_names_its_line(tmp_path, text, message):
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(BookError, match=message):
        lab.own_methods(str(tmp_path / "mine.py"))


def test_a_newcomer_is_told_where_it_stands(monkeypatch):
    said = []
    monkeypatch.setattr("webmine.compendium.show.emit", lambda block, *_: said.append(block))
    base, wobble = np.arange(10.0), np.array([1, -1] * 5)
    scores = pd.DataFrame({"Mine": base, "Low": base - 1, "High": base + 1, "Same": base + wobble})
    lab.standing(scores, ["Mine"], "time", better="lower")
    assert (
        "place 2 of 4" in said[0] and "better than High; it is worse than Low; it cannot be told from Same" in said[0]
    )


def test_waiting_costs_no_processor_time():
    seconds = lab.cpu_seconds({"sleep": lambda: time.sleep(0.05), "work": lambda: sum(range(10**6))}, least=1e-9)
    assert seconds["sleep"] < seconds["work"]


@pytest.mark.parametrize("interest", [1, 16])
def test_simulated_visitors_stay_as_much_longer_as_the_setting_says(interest):
    sessions, truth = lab.planted_sessions(0, visits=1500, interest=interest)
    rows = sessions.to_frame().query("visits == 1 and seconds > 1").groupby("session").head(-1)
    on_portal = rows["page"] == "/current_students.shtml"
    assert rows["seconds"][~on_portal].median() / rows["seconds"][on_portal].median() == pytest.approx(
        interest, rel=0.3
    )
    samples = lab.planted_samples((sessions, truth), 4, 50)
    assert len({group for _, groups in samples for group in groups}) == 4
    assert len({str(times) for some, _ in samples for times in some.times}) == 50 * len(samples)


def test_planted_mixes_share_no_session():
    groups = [4, 6, 8] * 4
    mixes = lab.planted_mixes(groups, 25, seed=0)
    assert [np.unique(truth, return_counts=True)[1].tolist() for _, truth in mixes] == [[25] * n for n in groups]
    visits = [(*times, *urls) for some, _ in mixes for times, urls in zip(some.times, some.to_clicks(), strict=True)]
    assert len(set(visits)) == len(visits) == 25 * sum(groups)
