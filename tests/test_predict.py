"""Each new row gets its own answer, from the columns that were trained on."""

import csv

import pytest
from command import run
from sample_tables import workbook

import perceptron

EXAM = [(1, 5, "fail"), (2, 7, "fail"), (3, 4, "fail"), (5, 8, "pass"), (6, 5, "pass"), (8, 7, "pass")]
NO_HEADER = "1,5,0\n2,7,0\n3,4,0\n4,8,1\n5,5,1\n6,7,1\n"


@pytest.fixture(scope="module")
def predict(tmp_path_factory):
    """The classes that are written, or else the refusal."""
    folder = tmp_path_factory.mktemp("predict")
    perceptron.train([("study", "sleep", "result"), *EXAM]).save(folder / "named.json")
    perceptron.train(EXAM).save(folder / "unnamed.json")
    perceptron.train([line.split(",") for line in NO_HEADER.split()]).save(folder / "digits.json")

    def answers(trace, content, options=""):
        (folder / "new").write_bytes(content.encode() if isinstance(content, str) else content)
        ran = run(folder, f"predict {trace}.json new -o answers.csv {options}")
        if ran.status:
            return ran.err
        return [row["class"] for row in csv.DictReader((folder / "answers.csv").read_text().splitlines())]

    return answers


@pytest.mark.parametrize(
    ("trace", "content", "options"),
    [
        ("named", "Sleep,age,STUDY\n5,20,1\n7,30,8\n", ""),
        ("named", "1,5\n8,7\n", ""),
        ("named", "Ann,1,5\nBob,8,7\n", ""),
        ("named", '[{"sleep": 5, "study": 1}, {"study": 8, "sleep": 7}]', ""),
        ("named", "Exam\nname,study,sleep\n,(h),(h)\nAnn,1,5\nBob,8,7\n", ""),
        ("named", "sleep (h),study (h)\n5,1\n7,8\n", "--x 2 --y 1"),
        ("named", "sleep,hours\n5,1\n7,8\n", "--x hours"),
        ("named", "5,1\n7,8\n", "--x 2"),
        ("unnamed", "hours,rest\n1,5\n8,7\n", ""),
        ("unnamed", "y,x\n5,1\n7,8\n", ""),
    ],
)
def test_columns_go_by_name_and_without_names_by_position(predict, trace, content, options):
    assert predict(trace, content, options) == ["fail", "pass"]


@pytest.mark.parametrize(
    ("trace", "content"),
    [
        ("digits", NO_HEADER),
        ("named", "sleep (h),study (h)\n8,1\n4,7\n"),
        ("named", "study,age\n1,25\n7,30\n"),
        ("named", "study,sleep,sleep\n1,2,3\n"),
        ("named", "1,1,5\n2,8,7\n"),
        ("unnamed", "y,z\n5,1\n7,8\n"),
    ],
)
def test_anything_else_is_asked_about(predict, trace, content):
    assert "--x " in predict(trace, content)


def test_the_columns_that_were_asked_for_give_the_trained_labels(predict):
    assert predict("digits", NO_HEADER, "--x 1 --y 2") == list("000111")


GAPS = {
    "names": "name,study,sleep\nAnn,,\nBob,8,7\nCy,1,5\nDi,,\n",
    "empty rows": "study,sleep\n,\n8,7\n1,5\n,\n",
    "no header": ",\n8,7\n1,5\n,\n",
    "names without a header": "Ann,NA,NA\nBob,8,7\nCy,1,5\nDi,NA,NA\n",
    "one value": "study,sleep\n3,\n8,7\n1,5\n,4\n",
    "short rows": "name,study,sleep\nAnn\nBob,8,7\nCy,1,5\nDi\n",
    "a word and no header": "absent,\n8,7\n1,5\nabsent,\n",
    "a name in brackets": "name,study,sleep\n(unknown),NA,NA\nBob,8,7\nCy,1,5\nDi,absent,\n",
    "a total with no room for its name": "study,sleep\n,\n8,7\n1,5\nTotal,12\n",
    "workbook": workbook({"A": [("name", "study", "sleep"), (), ("Bob", 8, 7), ("Cy", 1, 5), ("Di",)]}),
    "json": '[{}, {"study": 8, "sleep": 7}, {"study": 1, "sleep": 5}, {"study": null}]',
}


@pytest.mark.parametrize("form", GAPS)
def test_each_row_keeps_its_place(predict, form):
    assert predict("named", GAPS[form]) == ["", "pass", "fail", ""]


@pytest.mark.parametrize("trace", ["named", "unnamed"])
def test_a_first_row_with_a_word_for_one_number_is_no_header(predict, trace):
    assert predict(trace, "Ann,absent,\nBob,8,7\nCy,1,5\n") == ["", "pass", "fail"]


def test_a_title_with_no_header_under_it_keeps_its_place(predict):
    assert predict("named", "Exam,\n,\n1,5\n8,7\n") == ["", "", "fail", "pass"]


@pytest.mark.parametrize("name", ["Sum", "Mean", "Total"])
def test_a_last_row_gets_its_answer_whatever_it_starts_with(predict, name):
    table = f"name,study,sleep\nAnn,1,5\n{name},8,7\n"
    assert predict("named", table) == ["fail", "pass"]
    assert predict("named", f"{table}Source:,me\n") == ["fail", "pass", ""]


@pytest.mark.parametrize("line", [2, 3, 4])
def test_a_row_of_words_is_refused_wherever_it_stands(predict, line):
    lines = ["study,sleep", "8,7", "1,5"]
    lines.insert(line - 1, "sick,away")
    assert f'line {line}, column "study": "sick"' in predict("named", "\n".join(lines))


@pytest.mark.parametrize(("zero", "expected"), [("positive", "1"), ("negative", "0")])
def test_a_point_on_the_line_follows_the_runs_convention(tmp_path, zero, expected):
    trace = perceptron.train([(2, 0), (-2, 0)], [1, 0], start=(1, 0, 0), zero=zero)
    trace.save(tmp_path / "run.json")
    assert run(tmp_path, "predict run.json 0,5").out.split()[-1] == expected
