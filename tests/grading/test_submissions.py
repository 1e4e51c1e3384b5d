"""Folders, zips and the platforms' downloads, in and out."""

import csv
import io
import json
import zipfile

import pytest

from pr_symbolic.checking.grading import submissions
from pr_symbolic.checking.grading.exercise import Exercise
from pr_symbolic.checking.grading.submissions import SubmissionsError, Upload, by_student, folder_entries, zip_entries
from pr_symbolic.render.feedback import Row, assess, sheets
from pr_symbolic.render.feedback.pages import summary_page
from pr_symbolic.tree import PrSymbolicError

EXERCISE = Exercise("Linear", 4, ("2 x + 3 = 7",), ("x = 2",))


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data


def students(data):
    found = by_student(zip_entries(data))
    return [(each.student, each.identifier, [upload.name for upload in each.uploads()]) for each in found]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["s10.tex", "s2.md", "s2.txt"], [("s2", "", ["s2.md", "s2.txt"]), ("s10", "", ["s10.tex"])]),
        (["hw/", "hw/a.tex", "hw/b/", "__MACOSX/hw/._a.tex", "hw/.DS_Store"], [("a", "", ["a.tex"]), ("b", "", [])]),
        (["a/p10.tex", "a/p2.tex", "a/p2.aux", "b.pdf"], [("a", "", ["p2.tex", "p10.tex"]), ("b", "", ["b.pdf"])]),
        (
            ["../../a.tex", "/etc/b.tex", r"C:\c\..\d.tex"],
            [("a", "", ["a.tex"]), ("c", "", ["d.tex"]), ("etc", "", ["b.tex"])],
        ),
        (
            ["Li Na_7_assignsubmission_file/a.tex", "Li Na_8_assignsubmission_file_/a.tex"],
            [("Li Na", "7", ["a.tex"]), ("Li Na", "8", ["a.tex"])],
        ),
        (
            ["张伟_7_assignsubmission_file_a_1.tex", "张伟_7_assignsubmission_onlinetext/onlinetext.html"],
            [("张伟", "7", ["a_1.tex", "onlinetext.html"])],
        ),
        (
            ["lina_12_901_a.tex", "lina_12_902_b.tex", "wuli_LATE_13_903_a.tex", "heyi_14_text.html"],
            [("heyi", "14", ["text.html"]), ("lina", "12", ["a.tex", "b.tex"]), ("wuli", "13", ["a.tex"])],
        ),
        (["a_1_2_x.tex", "b.tex"], [("a_1_2_x", "", ["a_1_2_x.tex"]), ("b", "", ["b.tex"])]),
    ],
)
def test_who_handed_in_what(names, expected):
    assert students(zipped(dict.fromkeys(names, ""))) == expected


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_chinese_names_in_a_zip_that_does_not_name_its_encoding(encoding):
    names = {"X" * len("张伟".encode(encoding)): "张伟", "Y" * len("李小龙".encode(encoding)): "李小龙"}
    data = zipped({f"{holder}.tex": "" for holder in names}).getvalue()
    for holder, name in names.items():
        data = data.replace(holder.encode(), name.encode(encoding))
    assert [each[0] for each in students(io.BytesIO(data))] == ["张伟", "李小龙"]


def test_a_zip_cannot_expand_without_bound(monkeypatch):
    data = zipped({"a.tex": "0" * 5000, "b.tex": "x"})
    assert [bool(each.problem) for each in submissions.read_entries(zip_entries(data), room=1000)] == [True, True]
    (opaque,) = submissions.read_entries(zip_entries(zipped({"a.tex": "0"}, zipfile.ZIP_BZIP2)))
    assert "Deflate" in opaque.problem
    monkeypatch.setattr(submissions, "MAX_EXPANDED", 4000)
    with pytest.raises(SubmissionsError, match="at most"):
        zip_entries(data)
    with pytest.raises(SubmissionsError, match="not a zip"):
        zip_entries(io.BytesIO(b"PK"))


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "model.tex").write_text("x = 2")
    (tmp_path / "class/a.tex").symlink_to(tmp_path / "model.tex")
    (upload,) = by_student(folder_entries(tmp_path / "class"))[0].uploads()
    assert (upload.data, bool(upload.problem)) == (b"", True)


PDF = "only LaTeX, Markdown, notebooks and text can be checked"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": ["$$2 x = 4$$\n", "$$x = 3$$"]}]})
PROJECT = {"b.tex": r"\documentclass{article}\input{a}\begin{document}$2\x = 4$\input{0}\end{document}"}


@pytest.mark.parametrize(
    ("files", "points", "first_wrong", "said"),
    [
        ({"1.txt": "2 x = 4", "2.md": "So $x = 2$."}, 4, None, ""),
        ({"1.txt": "2 x = 4", "2.md": "So\n\n$x = 3$."}, 2, 3, "Line 3 of 2.md"),
        ({"a.tex": "\\begin{align}\n2 x &= 4 \\\\\nx\n&= 3\n\\end{align}"}, 2, 4, ""),
        ({"a.ipynb": NOTEBOOK}, 2, 2, "Line 2 of cell 1"),
        ({"onlinetext.html": r"<p>So \(2 x = 4\) &amp; so</p><p>\(x&nbsp;= 2\)</p>"}, 4, None, ""),
        (
            {"text.html": '<p><img data-equation-content="2x=4"></p><p><img data-equation-content="x=2"></p>'},
            4,
            None,
            "",
        ),
        (PROJECT | {"a.tex": r"\newcommand{\x}{x}", "0.tex": r"$\x = 2$"}, 4, None, ""),
        ({"a.zip": zipped({"work/a.txt": "2 x = 4\nx = 2"}).getvalue()}, 4, None, ""),
        ({"a.txt": "2 x = 4\nx = 2".encode("utf-16")}, 4, None, ""),
        ({"a.tex": "2 x = 4", "a.pdf": None}, 0.5, None, "not reached"),
        ({"a.tex": "2 x = 4", "photo.pdf": None}, None, None, "photo.pdf: only LaTeX"),
        ({"a.tex": bytes(range(256))}, None, None, "not a text file"),
        ({"a.tex": r"$2 x = 4$ \input{/etc/hostname}"}, None, None, "was not read"),
        ({"a.md": "We know that $2 x = 4$. It follows that x = 2."}, None, None, "without dollar signs"),
        ({"a.md": "It follows that x = 2.\n\nThat is all there is.\nI am sure of it."}, None, None, "no right working"),
        ({"a.txt": "2 x = 4\nDividing gives x = 2"}, 4, None, "every line is right"),
        ({"a.txt": "2 x = 4\nx = 4 divided by 2"}, None, None, "seems to hold words"),
        ({"a.txt": "2 x = 7 - 3\nI work it out.\n= 4\nAns: x = 2"}, 4, None, ""),
        ({"a.txt": "I do not know how."}, 0, None, "No working"),
        ({"a.tex": ""}, 0, None, "No working"),
    ],
)
def test_the_files_of_one_student(files, points, first_wrong, said):
    uploads = [
        Upload(name, problem=PDF) if data is None else Upload(name, data.encode() if isinstance(data, str) else data)
        for name, data in files.items()
    ]
    row, _ = assess(EXERCISE, (Row("a"), uploads))
    assert (row.points, row.first_wrong) == (points, first_wrong), row.feedback
    assert said in row.feedback


def test_a_student_s_text_stays_text_in_the_pages():
    tag = "<script>alert(1)</script>"
    uploads = [Upload(f"{tag}.txt", f"2 x = 5 \\text{{ {tag} }}\nx = ({tag}".encode()), Upload("b.txt", b"x = 2")]
    row, page = assess(EXERCISE, (Row(tag, page=f'"{tag}.html'), uploads))
    assert "&lt;script&gt;" in page
    assert "<script" not in page + summary_page(EXERCISE, [row], tag)


def cells(text, **options):
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:]), **options))


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t", " ="])
def test_a_cell_that_starts_like_a_formula_stays_text(start):
    row = Row(f"{start}1+1", "7", "canvas", points=1.5, first_wrong=2, feedback=f"{start}A1")
    assert cells(sheets.marks_csv([row]))[1] == [f"'{start}1+1", "1.5", "2", f"'{start}A1", "7"]
    assert cells(sheets.canvas_csv(EXERCISE, [row]))[2][0] == f"'{start}1+1"


def test_canvas_gradebook():
    rows = [Row("lina", "12", "canvas", points=3), Row("wuli", "13", "canvas")]
    assert cells(sheets.canvas_csv(EXERCISE, rows)) == [
        ["Student", "ID", "Section", "Linear"],
        ["Points Possible", "", "", "4"],
        ["lina", "12", "", "3"],
    ]


@pytest.mark.parametrize(("delimiter", "most", "grade"), [(",", "10.00", "7.5"), (";", "10,00", "7,5")])
def test_moodle_worksheet_keeps_the_teacher_s_columns_and_marks(delimiter, most, grade):
    header = ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments"]
    table = [header, *([f"Participant {k}", "张伟", "9", most, "-", "Good"] for k in (7, 8, 9))]
    worksheet = sheets.Worksheet("\n".join(map(delimiter.join, table)), "w.csv")
    rows = [Row("张伟", "7", "moodle", points=3, feedback="x < 2"), Row("张伟", "8", "moodle"), Row("c", "1", "moodle")]
    filled = cells(worksheet.filled(EXERCISE, rows), delimiter=delimiter)
    assert filled == [header, ["Participant 7", "张伟", grade, most, "-", "x &lt; 2"], *table[2:]]
    assert worksheet.absent(rows) == rows[2:]
    with pytest.raises(PrSymbolicError, match="Identifier and Grade"):
        sheets.Worksheet("a,b", "w.csv")


def test_gradescope_says_when_a_zero_is_only_a_flag():
    marked, flagged = (json.loads(sheets.gradescope_json(EXERCISE, Row("a", points=each))) for each in (3, None))
    assert (marked["score"], marked["tests"][0]["max_score"], marked["extra_data"]["flagged"]) == (3, 4, False)
    assert "not yet marked" in flagged["tests"][0]["name"]
