import pytest

from tuiwb.data.values import is_date, number

NUMBERS = {
    "-1.5e3": -1500, ".5": 0.5, "5.": 5, "+2": 2, "$1,234.50": 1234.5, "-$3": -3, "12,5 €": 12.5, "R$ 7": 7,
    "1.234.567": 1234567, "1 234,5": 1234.5, "1\u202f234": 1234, "1'234.5": 1234.5, "12,34,567": 1234567,
    "0,125": 0.125, "7.1%": 0.071, "(4)": -4, "4-": -4, "−4": -4, "１２．５": 12.5, "1,5E-2": 0.015,
    "1,200円": 1200, "50,5 руб.": 50.5,
}  # fmt: skip


@pytest.mark.parametrize(("text", "value"), NUMBERS.items())
def test_numbers_as_people_write_them(text, value):
    assert number(text) == value


@pytest.mark.parametrize(
    "text", ["", "$", "1,2,3", "1 2", "31.01.2024", "10-20", "1_000", "10²", "<5", "(4", "e5", "5€50"]
)
def test_what_is_not_a_number(text):
    assert number(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "2024/1/31", "2024-01", "2024年1月31日"),
        *("31 Jan 2024", "31-Jan-24", "January 31st, 2024", "Jan 2024", "Wed, 31 Jan 2024 10:00:00 GMT"),
        *("2024-01-31T10:00:00.5+01:00", "1/31/2024 9:05 PM", "09:05:30", "Mon Apr 06 22:19:45 PDT 2009"),
        *("2024/01/05 1:11:12 PM GMT+1", "5. März 2024", "5 января 2024 г.", "5 de mayo de 2024"),
    ],
)
def test_dates(text):
    assert is_date(text)


@pytest.mark.parametrize("text", ["may", "Monday", "10-19", "1.2.3", "10-Dec", "A/5 21171", "16:9"])
def test_what_is_not_a_date(text):
    assert not is_date(text)
