"""The pages of a made-up university department, shaped like the profiles in the thesis's Appendix B.

A *topic* is what one group of visitors comes for: a course, a professor, a programme. Its pages may lie in several
top folders, as a course's do when its professor hosts the material. The counts give about 12,700 visited pages.
"""

from dataclasses import dataclass

import numpy as np

STUDENTS, PROSPECTS, PEOPLE = "/current_students.shtml", "/prospective_students.html", "/people/faculty.html"
_COURSES, _PROFESSORS, _LABS = 56, 38, 6


@dataclass
class Topic:
    name: str
    appeal: float  #: relative popularity
    portal: str  #: the shared page through which some visitors arrive
    entry: list[str]  #: loaded together on arrival: a home page, or the frames of a frame set
    runs: list[list[str]]  #: pages that are read in order; a single page is a run of one
    weekly: bool = False  #: whether the runs are released through the term


def build_site(rng: np.random.Generator) -> list[Topic]:
    """Courses draw 70% of the visits, professors 17%, programmes and help 9% and laboratories 4%."""
    numbers = rng.choice(np.arange(201, 499), _COURSES, replace=False)
    kinds = [
        (0.70, [_course(rng, f"{'soen' if i % 4 == 3 else 'comp'}{n}") for i, n in enumerate(numbers)]),
        (0.17, [_professor(rng, f"P{i + 1}") for i in range(_PROFESSORS)]),
        (0.09, [_office(rng, name) for name in ("programs/ugrad", "programs/grad", "help", "department")]),
        (0.04, [_laboratory(rng, f"lab{i + 1}") for i in range(_LABS)]),
    ]
    for share, topics in kinds:
        zipf = 1 / np.arange(2, len(topics) + 2)
        for topic, appeal in zip(topics, share * zipf / zipf.sum(), strict=True):
            topic.appeal = appeal
    return [topic for _, topics in kinds for topic in topics]


def _singles(folder: str, names: str) -> list[list[str]]:
    return [[f"{folder}{name}.html"] for name in names.split()]


def _numbered(folder: str, stem: str, count: int | np.integer) -> list[str]:
    return [f"{folder}{stem}{i + 1:02}.html" for i in range(count)]


def _frames(rng: np.random.Generator, folder: str) -> list[str]:
    """Two sites in five are frame sets."""
    return [f"{folder}{name}.html" for name in ("menu", "top", "main")] if rng.random() < 0.4 else []


def _course(rng: np.random.Generator, code: str) -> Topic:
    hosted = rng.random() < 0.4
    folder = f"/~P{rng.integers(_PROFESSORS) + 1}/{code}/" if hosted else f"/~{code}/2005w/"
    runs = _singles(folder, "announcements assignments grades outline tutorials exams")
    for week in range(1, 14):
        slides = _numbered(f"{folder}lectures/week{week:02}/", "slide", rng.integers(5, 16))
        runs += [slides, [f"{folder}assignments/a{week:02}.html"]]
    return Topic(code, 0, STUDENTS, [f"/~{code}/", folder, *_frames(rng, folder)], runs, weekly=True)


def _professor(rng: np.random.Generator, name: str) -> Topic:
    folder = f"/~{name}/"
    runs = _singles(folder, "research publications teaching students contact about")
    for i in range(rng.integers(3, 16)):
        runs.append(_numbered(f"{folder}projects/project{i + 1}/", "part", rng.integers(2, 14)))
    return Topic(name, 0, PEOPLE, [folder, *_frames(rng, folder)], runs)


def _office(rng: np.random.Generator, path: str) -> Topic:
    folder = f"/{path}/"
    runs = _singles(folder, "overview courses admission contacts forms faq")
    for section in ("cs", "soen", "honours", "coop", "regulations", "archive"):
        runs += [[page] for page in _numbered(f"{folder}{section}/", "page", rng.integers(8, 30))]
    return Topic(path, 0, PROSPECTS, [folder], runs)


def _laboratory(rng: np.random.Generator, name: str) -> Topic:
    folder = f"/{name}/"
    runs = _singles(folder, "members projects publications seminars")
    runs += [_numbered(f"{folder}docs/package{i + 1}/", "class", rng.integers(4, 20)) for i in range(12)]
    return Topic(name, 0, "/research/research.html", [folder, *_frames(rng, folder)], runs)
