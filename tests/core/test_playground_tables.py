"""CSV files as spreadsheets and people save them."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from course import quick
from forward_lab.playground import table
from forward_lab.playground.questions import NeedsAnswerError
from forward_lab.playground.state import packed
from playground import Lab

CLEAN = "size,price,kind\n1.5,1200,flat\n-2,35000.25,maisonnée\n0.125,7,flat\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

AS_WRITTEN = {"header": "data", "summaries": "data", "decimal .": "."}


def read(content, target=-1, columns=None, classify=True, answers=None):
    held = packed(content.encode() if isinstance(content, str) else content)
    held["answers"] = answers or {}
    options = table.question(held)["options"]
    inputs = columns or [index for index, column in enumerate(options) if column["input"]]
    choice = {"target": target % len(options), "columns": inputs, "classify": classify}
    return table.chosen(held | choice)


def answering(content, *buttons, **how):
    """Reads a file that asks one question for each button, and gives their texts too."""
    answers, texts = {}, []
    for button in buttons:
        with pytest.raises(NeedsAnswerError) as raised:
            read(content, answers=answers, **how)
        ask = raised.value.args[0]
        (value,) = (value for value, label in ask["options"] if label.startswith(button))
        answers, texts = ask["answers"] | {ask["key"]: value}, [*texts, ask["text"]]
    return *read(content, answers=answers, **how), " ".join(texts)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("1200", "1.2 × 10³").replace("0.125", "125×10⁻³"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("1200", '"1,200"').replace("35000.25", '"$35,000.25"'),
        CLEAN.replace("-2", "(2)").replace("0.125", "12.5%").replace("1200", "1.2E+03"),
        CLEAN.replace("-2", "−2").replace("35000", "35 000"),
        "Houses of 2024\nExported by Ana,,\n\n" + CLEAN + "\nSource: the agency\n",
        "Houses,,\nYear,2024,\n" + CLEAN,
        CLEAN.replace("kind\n", "kind\nm²,€,\n"),
        CLEAN.replace("7,flat", "７,FLAT."),
        CLEAN + "Total,36207.25,\n",
        "".join(f"{n},{line}\n" for n, line in zip(["", 0, 1, 2], CLEAN.split(), strict=True)),
        EUROPEAN,
        "sep=;\n" + EUROPEAN.replace("1200", "1.200").replace("35000,25", "35.000,25 €"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    X, labels, classes, names = read(content)
    assert_allclose(X, [[1.5, 1200], [-2, 35000.25], [0.125, 7]])
    assert (labels.tolist(), classes) == ([0, 1, 0], ["flat", "maisonnée"])
    assert names == ["size", "price", "kind"]


@pytest.mark.parametrize("header", ["", "0,1,2\n", "0,1,kind\n"])
def test_no_row_is_lost_to_a_header_or_taken_for_one(header):
    assert len(read(header + CLEAN.partition("\n")[2])[0]) == 3


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("1200", "", "Row 2, column `price`: the value is missing"),
        ("-2", "#N/A", "Row 3, column `size`: the value is missing"),
        ("0.125", "big", "Row 4, column `size`: `big` is not a number"),
        ("1.5", "n.k.", "Row 2, column `size`: `n.k.` is not a number"),
        ("1200", "inf", "Row 2, column `price`: `inf` is not a number"),
        ("1200", "1200²", "`1200²` is not a number"),
        ("1200", "5'11", "`5'11` is not a number"),
        ("1200", "12 15", "`12 15` is not a number"),
        ("1200", "1_200", "`1_200` is not a number"),
        (",7,flat", ",7", "Row 4, column `kind`: the value is missing"),
        (",7,flat", ",7,flat,9", "Row 4 has 4 cells"),
        ("maisonnée", "flat", "`kind` has 1"),
    ],
)
def test_a_bad_cell_is_named_by_its_row_and_column(old, new, said):
    with pytest.raises(ValueError, match=said):
        read(CLEAN.replace(old, new))


def test_rows_are_numbered_as_in_the_spreadsheet():
    with pytest.raises(ValueError, match="Row 5, column `size`"):
        read("A title\n\n" + CLEAN.replace("-2", ""))


@pytest.mark.parametrize(
    "content",
    [
        "a;b\n1,250;x\n950;y\n870;x\n",
        "a;b\n1.250;x\n950;y\n870;x\n",
        "a,b\n1.250,x\n950,y\n870,x\n",
        "a,c,b\n$1.250,0.5,x\n$950,2,y\n$870,1,x\n",
        "a\tb\n1.250\tx\n2.950\ty\n1.870\tx\n",
    ],
)
def test_a_mark_that_could_mean_two_things_is_asked_about(content):
    assert answering(content, "Thousands")[0][0, 0] == 1250
    assert answering(content, "Decimals")[0][0, 0] == 1.25


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("a,b\n1.250,x\n2.950,y\n1.870,x\n", 1.25),
        ("a;b\n1.250;x\n950;y\n0.5;x\n", 1.25),
        ("a;c;b\n1.250;0,5;x\n950;2;y\n870;1;x\n", 1250),
        ('a,b\n"1,250",x\n950,y\n870,x\n', 1250),
        ("a,b\n10²,x\n10³,y\n10⁴,x\n", 100),
        ("a,b\n−10⁻²,x\n1,y\n10,x\n", -0.01),
    ],
)
def test_a_number_that_the_file_explains_is_read(content, first):
    assert read(content)[0][0, 0] == first


HOMES = ["name,area,price", "Ash,50,1200", "Elm,82,2150", "Oak,64,1730", "Yew,120,3310"]


@pytest.mark.parametrize(
    ("place", "rows"),
    [
        (5, ["Average,79,2097.5"]),
        (5, ["", "Class mean:,,2098"]),
        (5, ["Total,316,8390", "Average,79,2097.5", "Max,120,3310"]),
        (5, [",316,8390"]),
        (5, [",Total,8390"]),
        (5, ["Yhteensä,316,8390", "Keskiarvo,79,2098"]),
        (5, ["Średnia,79.0,2097.50"]),
        (3, ["North Total,132,3350"]),
        (1, ["All homes,316,8390"]),
    ],
)
def test_rows_that_sum_up_the_others_are_asked_about(place, rows):
    content = "\n".join(HOMES[:place] + rows + HOMES[place:])
    X, Y, _, _, asked = answering(content, "Leave out", classify=False)
    assert np.hstack([X, Y]).tolist() == [[50, 1200], [82, 2150], [64, 1730], [120, 3310]]
    assert f"Row {place + len(rows)} is `" in asked


def test_a_block_of_summaries_is_left_out_whole():
    block = ["Min,50,1000", "Max,90,2000", "Spread,17.5,410", "Std dev,17,400"]
    assert len(answering("\n".join([*HOMES, *block]), "Leave", classify=False)[0]) == 4


def test_a_row_that_only_looks_like_a_summary_can_be_kept():
    assert len(answering("\n".join([*HOMES, "Max,70,1900"]), "Keep", classify=False)[0]) == 5
    assert read("x,kind\n1,average\n5,good\n3,poor\n8,average\n")[2] == ["average", "good", "poor"]


@pytest.mark.parametrize("title", ["", "Output\n", "Source,The bank,\nUpdated,in May,\n\n"])
def test_a_header_of_numbers_is_asked_about(title):
    content = title + "country,2019,2020\nPeru,228,201\nChad,11,10\nFiji,5,4\n"
    X, _, _, names, _ = answering(content, "It names", classify=False)
    assert (X.tolist(), names) == ([[228], [11], [5]], ["2019", "2020"])


def test_a_first_row_of_numbers_may_be_data():
    assert len(answering("1.5,2\n3,7.5\n4,1\n", "It is data", classify=False)[0]) == 3


def test_a_short_last_row_does_not_vanish():
    content = "\n".join([*HOMES, "Fir"])
    X, *_, asked = answering(content, "Leave out", classify=False)
    assert len(X) == 4
    assert "Row 6 is `Fir`" in asked
    with pytest.raises(ValueError, match="Row 6, column `area`: the value is missing"):
        answering(content, "Keep", classify=False)


def with_classes(labels):
    return "x,kind\n" + "".join(f"{i * i / 8},{label}\n" for i, label in enumerate(labels))


@pytest.mark.parametrize(
    ("labels", "buttons", "classes"),
    [
        (["3+", "0", "2", "1", "3+", "2"], [], ["0", "1", "2", "3+"]),
        (["10", "2", "many", "2"], ["It is a class"], ["2", "10", "many"]),
        (["NA", "EU", "NA", "EU"], ["It is a class"], ["EU", "NA"]),
    ],
)
def test_a_class_may_have_any_name(labels, buttons, classes):
    content = with_classes(labels)
    assert table.question(packed(content.encode()))["target"] == 1
    _, numbers, names, *_ = answering(content, *buttons)
    assert names == classes
    assert [names[int(number)] for number in numbers] == labels


def test_a_missing_class_is_not_learnt_as_one():
    with pytest.raises(ValueError, match="Row 4, column `kind`: the value is missing"):
        answering(with_classes(["male", "female", "NA", "male"]), "It is a missing")


def test_questions_follow_one_another():
    content = "land;2019;2020\nPeru;950;1.250\nChad;11;10\nFiji;5;4\nSumme;966;1.264\n"
    _, Y, *_ = answering(content, "It names", "Thousands", "Leave out", classify=False)
    assert Y.tolist() == [[1250], [10], [4]]


def test_a_table_that_was_stored_with_no_answers_opens_with_the_rows_that_it_had():
    lab, content = Lab(), "land,2019,2020\nPeru,950,1.250\nChad,11,10\nAverage,480,5\nFiji\n"
    lab.open_table(content, target=2, columns=[1], classify=False)
    assert [y for _, y, *_ in lab.view["data"]["points"]] == [2020, 1.25, 10, 5]


def test_targets_are_offered_as_classes_or_as_numbers():
    rows = "".join(f"{i / 7},{i % 3 * 5},{i * 10},{i % 2 == 0},n{i}\n" for i in range(30))
    content = "x,grade,amount,flag,name\n" + rows
    options = table.question(packed(content.encode()))["options"]
    assert [each["classify"] for each in options] == [False, True, False, True, True]
    assert [each["input"] for each in options] == [True, True, True, True, False]
    assert read(content, 1)[2] == ["0", "5", "10"]
    assert read(content, 3)[2] == ["False", "True"]


@pytest.mark.parametrize(
    ("name", "first", "step", "is_input"),
    [
        ("Sample No", 1, 1, False),
        ("PassengerId", 892, 1, False),
        ("customer_id", 5000, 17, False),
        ("Unnamed: 0", 0, 1, False),
        ("site", 7, 0, False),
        ("year", 1990, 1, True),
        ("acid", 1, 1, True),
        ("price index", 100, 3, True),
    ],
)
def test_a_column_that_tells_nothing_is_not_offered_as_an_input(name, first, step, is_input):
    rows = "".join(f"{i / 7},{first + i * step},{'ab'[i > 4]}\n" for i in range(10))
    assert (name in read(f"x,{name},kind\n{rows}")[3]) == is_input


@pytest.mark.parametrize("last", ["", "checked", "note {}", "7", "{}"])
def test_the_suggested_target_is_the_last_column_that_can_be_learnt(last):
    rows = "".join(f"{i / 7},{'ab'[i > 4]},{last.format(i)}\n" for i in range(10))
    assert table.question(packed(f"x,kind,id\n{rows}".encode()))["target"] == 1


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "no column of numbers"),
        (b"PK\x03\x04", "workbook"),
        (bytes(range(256)), "not text"),
        (b"a\n1\n2\n", "two columns"),
        (b"a,b\n" + b"1,2\n" * (table.MAX_ROWS + 1), "limit of 250,000 rows"),
    ],
    ids=["empty", "workbook", "binary", "one column", "long"],
)
def test_what_is_not_a_table_is_refused(content, said):
    with pytest.raises(ValueError, match=said):
        table.read_table(content, {})


@quick
@given(
    st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 2), min_size=2, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["a", 'say "a"', "a,b;c", "two\nlines"]),
)
def test_what_a_csv_writer_writes_comes_back(numbers, separator, quoting, label):
    file = io.StringIO()
    rows = [[*row, [label, "z"][index % 2]] for index, row in enumerate(numbers)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([["x", "y", "kind"], *rows])
    X, _, classes, _ = read(file.getvalue(), columns=[0, 1], answers=AS_WRITTEN)
    assert np.array_equal(X, numbers)
    assert classes == [label, "z"]
