import numpy as np
import pytest

import webmine as wm


def test_a_selection_knows_only_its_own_pages(sessions):
    lists = sessions.to_lists()
    for which, rows in [
        (slice(5, 9), range(5, 9)),
        ([7, 2], [7, 2]),
        (-1, [-1]),
        (np.arange(len(lists)) == 3, [3]),
        (slice(0), []),
    ]:
        part = sessions[which]
        assert part.to_lists() == [lists[row] for row in rows]
        assert part.pages == sorted({url for row in rows for url in lists[row]})
        assert part.sizes.tolist() == pytest.approx(sessions.sizes[sessions.locate(part.pages)].tolist(), nan_ok=True)


def test_the_matrix_is_binary_and_leaves_the_order_alone():
    sessions = wm.Sessions.from_lists([["/b", "/a", "/b"], [], ["/c"]])
    assert sessions.matrix.toarray().tolist() == [[1, 1, 0], [0, 0, 0], [0, 0, 1]]
    assert sessions.to_lists() == [["/b", "/a"], [], ["/c"]]


def test_a_sample_is_consecutive_and_its_test_set_follows(sessions):
    assert (np.diff(sessions.times[:, 1]) >= np.timedelta64(0, "s")).all()
    train, test = sessions.sample(100, random_state=3)
    start = np.flatnonzero((sessions.times == train.times[0]).all(axis=1))[0]
    assert train.to_lists() + test.to_lists() == sessions[start : start + 125].to_lists()
    with pytest.raises(ValueError, match="need 125 sessions; there are 124"):
        sessions[:124].sample(100)


@pytest.mark.parametrize("lists", [["/a", "/b"], [[1, 2]]])
def test_what_is_no_list_of_urls_is_refused(lists):
    with pytest.raises(TypeError, match="URL"):
        wm.Sessions.from_lists(lists)
