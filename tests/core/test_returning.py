"""What Canvas and Moodle are given back."""

import base64
import csv
import io

import pytest

from forward_lab.classroom.gradebook import gradebook
from forward_lab.classroom.roster import roster

WORKSHEET = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 1,Ada,,10.00,-,\nParticipant 2,Bo,,10.00,-,-see me\n"
)


def students_for(*paths):
    files = [{"paths": ["all.zip", p], "digest": p, "savedAt": 1, "answered": ["a"]} for p in paths]
    return roster(files, {})["students"]


@pytest.mark.parametrize(
    ("sent", "back"),
    [
        ("lovelaceada_LATE_101_5501_hand-in.json", "lovelaceada_101_5501_feedback.html"),
        ("LATE_anon_Xy12z_5501_a.json", "anon_Xy12z_5501_feedback.html"),
        ("Ada L_47_assignsubmission_file/a.json", "Ada L_47_assignsubmission_file/feedback.html"),
        ("Ada L_47_assignsubmission_file_/a.json", "Ada L_47_assignsubmission_file_/feedback.html"),
        ("Ada L_47_assignsubmission_file_a.json", "Ada L_47_assignsubmission_file_feedback.html"),
        ("../Ada L.json", "Ada-L-feedback.html"),
    ],
)
def test_a_page_is_named_as_its_platform_expects(sent, back):
    assert students_for(sent)[0]["page"] == back


@pytest.mark.parametrize("replaces", [False, True])
def test_moodles_feedback_is_text_and_erases_nothing_unasked(replaces):
    students = students_for(*(f"{who}_assignsubmission_file/a.json" for who in ("Ada_1", "Bo_2")))
    request = {
        "students": [each | {"points": [1], "feedback": ["A: 1\nx < y \\"]} for each in students],
        "exercises": ["a"],
        "possible": 1,
        "sheet": base64.b64encode(WORKSHEET.encode()),
        "replaceComments": replaces,
    }
    sheet = gradebook(request)["sheet"]
    ours = "<p>A: 1<br>x &lt; y &#92;</p>"
    comments = [row["Feedback comments"] for row in csv.DictReader(io.StringIO(sheet["csv"]))]
    assert comments == [ours, ours if replaces else "&#45;see me"]
    assert sheet["commented"] == ["Bo"]
