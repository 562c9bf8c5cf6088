from dataclasses import astuple
from io import BytesIO

import openpyxl
import pytest

from grader.outcomes import InputError
from heldout.courses.people.roster.reading import read_roster

CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Lab (71),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"One, Alpha",501,0011,a1,A and B,9.00,90.00
"Student, Test",599,,0123456789abcdef0123456789abcdef01234567,A,,
"""
CANVAS_IN_HALVES = """LastName;FirstName;ID;SIS Login ID;Section;Lab (71)
    Points Possible;;;;;10,00
One;Alpha;501;a1;A;9,00
Student;Test;599;x;A;
"""
ALPHA = ("One, Alpha", "0011", "alpha@example.edu", "", "", "A")


def read(text):
    return read_roster(text.encode())


def people(roster):
    return [astuple(each.details) for each in roster.entries if not each.problem]


@pytest.mark.parametrize(
    "text",
    [
        '"First name","Last name","ID number","Email address",Groups\n'
        "Alpha,One,0011,alpha@example.edu,A\n",
        'Class list\nTerm:,Spring,Course:,ML\n\nStudent #,Student,E-mail,Sec\n0011,"One, Alpha",'
        "alpha@example.edu,A\n",
        "Name;Vorname;Matrikelnummer;E-Mail-Adresse;Gruppe\nOne;Alpha;0011;alpha@example.edu;A\n",
        'ID,Student_ID,NAME,email,section\n1,"=""0011"""," One,\u00a0 Alpha ",'
        "Alpha One <alpha@example.edu>,A\n",
        "SID,Surname,Forename,Email,Login,Section,Role\n'0011,One,Alpha,alpha@example.edu,N/A,A,"
        "Student\n9,Marker,The,marker@example.edu,m,A,TA\nSID,Surname,Forename,Email,Login,Section,Role",
    ],
)
def test_registrars_and_moodle_spell_the_same_student_in_many_ways(text):
    roster = read(text)
    assert (people(roster), len(roster.entries)) == ([ALPHA], 1)


def test_a_workbook_with_a_cover_sheet_and_a_title():
    book = openpyxl.Workbook()
    book.active.append(["Confidential"])
    sheet = book.create_sheet()
    for row in [["Term", "Spring", "Course"], ["Name", "Student ID", "Email", "Section"]]:
        sheet.append(row)
    sheet.append(["One, Alpha", "0011", "alpha@example.edu", "A"])
    sheet.append(["Two, Beta", 22, None, 2])
    book.save(file := BytesIO())
    assert people(read_roster(file.getvalue())) == [ALPHA, ("Two, Beta", "22", "", "", "", "2")]


def test_canvas_gives_its_id_and_none_of_its_other_rows():
    roster = read(CANVAS)
    assert people(roster) == [("One, Alpha", "0011", "", "a1", "501", "A and B")]
    assert (len(roster.entries), roster.unused) == (1, ["Lab (71)", "Current Score"])
    [entry] = read(CANVAS_IN_HALVES).entries
    assert astuple(entry.details) == ("One, Alpha", "", "", "a1", "501", "A")


def test_statuses():
    present = ["Enrolled", "**Web Registered**", "Registered from Waitlist", "RE", "", "Sophomore"]
    gone = ["Dropped", "Web Drop", "Withdrawn", "W", "Inactive", "Not enrolled", "Waitlisted"]
    roster = read("ID,Status\n" + "".join(f"{n + 1},{s}\n" for n, s in enumerate(present + gone)))
    assert [each.has_left for each in roster.entries] == [False] * 6 + [True] * 7
    assert roster.notes[0].startswith('Taken as dropped: "Dropped", "Inactive"')
    assert roster.notes[1] == 'Taken as enrolled, since these statuses are unknown: "Sophomore".'


def test_one_student_on_several_rows_is_in_the_sections_not_left():
    rows = "1,One,A,Dropped\n1,One,C,Enrolled\n1,One,B,Enrolled\n"
    roster = read(f"ID,Name,Section,Status\n{rows}")
    assert [(each.details.section, each.has_left) for each in roster.entries] == [
        ("B and C", False)
    ]
    assert "several rows" in roster.notes[-1]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("1,One,a@example.edu\n01,Two,b@example.edu", 'Row 3 ("Two") may be the same'),
        ("1,One,a@example.edu\n2,Two,A@example.edu", 'Row 3 ("Two") may be the same'),
        ("1.23457E+11,One,", "has rounded its student ID"),
        ("1,One,nobody", "is not one email address"),
        ("Total: 1,,", "It has no name"),
        (",Total: 1,", "It has no student ID"),
        (f"1,{'x' * 201},", "longer than 200"),
    ],
)
def test_a_doubtful_row_is_named_and_the_others_are_kept(rows, problem):
    roster = read(f"Student ID,Name,Email\n9,Fine,fine@example.edu\n{rows}\n")
    assert [each[0] for each in people(roster)] == ["Fine"]
    assert problem in roster.entries[1].problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Name,Email\n", "lists no students"),
        ("x,y\n1,2\n", "No column names the students"),
        ("Name,Email,E-mail\nOne,a@example.edu,b@example.edu\n", "Two columns"),
        ("ID,Name\n" + "1,One\n" * 20_001, "20,001 rows"),
    ],
    ids=range(5),
)
def test_what_is_no_roster_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
