"""A CSV file's text is the same in whichever encoding a spreadsheet saved it."""

import pytest

from forward_lab.spreadsheet import rows_of

HEADER = "Student,ID,SIS User ID,Section,Lab 1 (101)\r\n"
OTHERS = ["Smith, Jo", "Lee, Ann", "Brown, Tom", "Khan, Ali"]


def knowing(words):
    """Answers as the file's owner would."""

    def choose(readings):
        assert len(set(readings.values())) == len(readings) > 1
        [right] = (name for name, shown in readings.items() if {*shown.split(" · ")} <= {*words})
        return right

    return choose


def unasked(readings):
    raise AssertionError(readings)


def read_back(names, encoding, choose=unasked):
    rows = "".join(f'"{name}",{100 + i},s{i},CS 101,\r\n' for i, name in enumerate(names))
    _, found = rows_of((HEADER + rows).encode(encoding), choose)
    return [row[0] for _, row in found]


@pytest.mark.parametrize(
    ("legacy", "names"),
    [
        ("cp1252", ["Müller, Anna"]),
        ("cp1252", ["García, José", "Pérez, María"]),
        ("cp1252", ["O’Brien, Zoé"]),
        ("cp1250", ["Wałęsa, Łukasz", "Wiśniewska, Małgorzata"]),
        ("cp1251", ["Иванов, Пётр", "Смирнова, Анна"]),
        ("cp932", ["山田, 太郎", "佐藤, 花子", "高橋, さくら"]),
    ],
)
def test_names_keep_their_letters(legacy, names):
    owner = knowing([word for name in names for word in name.split(", ")])
    assert read_back(OTHERS + names, legacy, owner) == ["Student", *OTHERS, *names]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
        assert read_back(OTHERS + names, encoding) == ["Student", *OTHERS, *names], encoding


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_only_accent_may_come_late(encoding):
    assert read_back([*OTHERS * 3000, "Müller, Anna"], encoding)[-1] == "Müller, Anna"


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1252", "Größe;Höhe;Preis"),
        ("cp1250", "výška;šířka;cena"),
        ("gb18030", "身高;体重;价格"),
    ],
)
def test_one_row_of_words_above_many_of_numbers(encoding, header):
    rows = "".join(f"{n};{n / 7:.2f};{n * 31}\r\n" for n in range(30))
    _, found = rows_of(f"{header}\r\n{rows}".encode(encoding), knowing(header.split(";")))
    assert next(found)[1] == header.split(";")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "año;tamaño;precio"),
        ("cp1252", "Âge;Taille;Poids"),
        ("cp1252", "area m²;price"),
        ("cp1252", "Núñez;Iñaki"),
        ("cp1250", "Kamiński;Jan"),
        ("cp1251", "Ли;Ян"),
        ("cp1254", "Doğan;Ali"),
        ("mac-roman", "García;José"),
    ],
)
def test_words_that_fit_two_code_pages_are_read_as_their_owner_says(encoding, text):
    _, found = rows_of(f"{text}\r\n1;2\r\n".encode(encoding), knowing(text.split(";")))
    assert next(found)[1] == text.split(";")


@pytest.mark.parametrize("name", ["Müller, Anna", "García, José", "Größe, Jörg"])
def test_a_file_with_one_sensible_reading_is_not_asked_about(name):
    assert read_back([*OTHERS, name], "cp1252")[-1] == name
