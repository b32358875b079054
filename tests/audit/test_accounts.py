"""`accounts.csv` reads the same after a spreadsheet, or says what was lost."""

import csv
import tracemalloc
from pathlib import Path

import pytest

from fairdeal.messages import cell
from fairdeal_audit.command import CommandError
from fairdeal_audit.scan.accounts import read_accounts

ONE, TWO = "ab" * 32, "0e" * 32
PLAIN = f"game,seat,account\n{ONE},0,u-17\n{ONE},2,سعود\n{TWO},3,'007\n"
READ = {ONE: ("u-17", None, "سعود", None), TWO: (None, None, None, "007")}


def read(tmp_path, content):
    path = tmp_path / "accounts.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_accounts(path)


SAVED = {
    "plain": PLAIN,
    "mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "sep line": "sep=:\n" + PLAIN.replace(",", ":"),
    "titles": 'Accounts, "March\n,,\n\n' + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n,,\n\n"),
    "header": PLAIN.replace("game,seat,account", " Game , SEAT,Account "),
    "padding": PLAIN.replace(",", " , "),
    "decimal seats": PLAIN.replace(",0,", ",0.0,").replace(",2,", ',"2,00",'),
    "scientific seats": PLAIN.replace(",2,", ",2.00E+00,"),
    "upper case": PLAIN.replace(ONE, ONE.upper()),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in PLAIN.splitlines()),
    "columns": f',account,note,seat,game\n,u-17,"a\nb",0,{ONE}\n,سعود,,2,{ONE}\n,007,x,3,{TWO}',
    "joined exports": "\ufeff" + PLAIN + "\ufeff" + PLAIN,
    "a seat with no account": PLAIN + f"{TWO},1,\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_saved_again_reads_the_same(tmp_path, content):
    assert read(tmp_path, content) == READ


VALUES = ["MAR1", "1-Jan", "Sept 2", "dec.25", "Mon Jan 1 2024", "2024-01-01T10:00Z", "1 PM", "10:30a", "1. Mai"]
VALUES += ["TRUE", "false", "خطأ", "12e3", "5$", "5 ر.س.", "١٢٣", "۱۲۳", "١٢٫٥", "1٬000", "1\xa0000", "١ مارس", "1 م"]


@pytest.mark.parametrize("account", VALUES)
def test_what_a_spreadsheet_takes_for_a_value_is_guarded_and_reads_the_same_either_way(tmp_path, capsys, account):
    assert cell(account) == f"'{account}"
    assert read(tmp_path, f"{PLAIN}{ONE},1,{cell(account)}")[ONE][1] == account
    assert not capsys.readouterr().err
    assert read(tmp_path, f"{PLAIN}{ONE},1,{account}")[ONE][1] == account, "as an older export wrote it"


@pytest.mark.parametrize(
    "account", ["u-17", "user-01", "1-abc", "mark1", "May", "سعود1", "12345", "1_2", ONE[:-1] + "1"]
)
def test_other_accounts_are_written_and_read_as_they_are(tmp_path, capsys, account):
    assert read(tmp_path, f"{PLAIN}{ONE},1,{account}")[ONE][1] == cell(account) == account
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    "account", ["01-Mar", "2-Jan", "Mar-01", "2-Sep-26", "01-مارس", "01:00:00 PM", "FALSE", "5.00%"]
)
def test_an_account_that_a_spreadsheet_may_have_rewritten_gets_one_warning(tmp_path, capsys, account):
    assert read(tmp_path, f"{PLAIN}{ONE},1,{account}\n{TWO},1,{account}")[TWO][1] == account
    [warning] = capsys.readouterr().err.splitlines()
    assert account in warning
    assert "may have been rewritten by a spreadsheet" in warning


@pytest.mark.parametrize(
    "account",
    ["=1+1", "+966501234567", "'x", " x", "007", "12345", "1.2E+15", "1" + "0" * 20, "1/2/2024", "#REF!", 'a,"b";c'],
)
def test_what_an_export_writes_comes_back(tmp_path, account):
    with (tmp_path / "accounts.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([["game", "seat", "account"], [ONE, 1, cell(account)]])
    assert read_accounts(tmp_path / "accounts.csv") == {ONE: (None, account, None, None)}


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("1.2E+63,1,a", '"1.2E+63" was turned into a number'),
        ("abc,1,a", '"abc" is not an id'),
        (",1,a", "is not an id"),
        (f"{ONE},10,a", '"10" is not one of 0 to 9'),
        (f"{ONE},1.5,a", '"1.5" is not one of 0 to 9'),
        (f"{ONE},0,other", '"other" here and "u-17" on an earlier line'),
        (f"{ONE},1,Doe,Jo", '"Jo" is in no column'),
        (f"{ONE},1", "ends before its account"),
        (f'{ONE},1,"open', "quotation marks"),
        (f"{ONE},\x1b[2J,a", r"\x1b[2J"),
        *[
            (f'{ONE},1,"{lost}"', f'"{lost}" looks rewritten')
            for lost in ("1.2E+15", "1,2E+15", "123.0", "12,345", "1234567890123450000", "01/02/2024", "#NAME?", "???")
        ],
    ],
)
def test_what_is_lost_or_ambiguous_is_named_with_its_line(tmp_path, row, words):
    with pytest.raises(CommandError, match=r"accounts\.csv, line 5: ") as caught:
        read(tmp_path, PLAIN + row)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (PLAIN.encode("cp1256"), "line 3: the byte 0xD3 is not UTF-8"),
        (PLAIN.encode("utf-16"), "line 1: the byte 0xFF is not UTF-8"),
        ("", "no row that names the columns"),
        (f"{ONE},0,a\n", "no row that names the columns"),
        ("game,seat,account,Account\n", "two columns are named account"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, words):
    with pytest.raises(CommandError, match=words):
        read(tmp_path, content)


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(CommandError, match="cannot read"):
        read_accounts(tmp_path / "none.csv")


def test_an_unknown_game_has_no_accounts(tmp_path):
    accounts = read(tmp_path, PLAIN)
    assert accounts.get("cd" * 32) is None
    assert "not an id" not in accounts


def test_a_game_takes_little_memory(tmp_path):
    rows = "".join(f"{game:064x},{seat},u{(game + seat) % 50}\n" for game in range(2000) for seat in range(4))
    (tmp_path / "accounts.csv").write_text("game,seat,account\n" + rows)
    tracemalloc.start()
    accounts = read_accounts(tmp_path / "accounts.csv")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 400 * len(accounts)


def test_the_frozen_accounts_file_still_opens():
    accounts = read_accounts(Path(__file__).parents[1] / "frozen/accounts.csv")
    assert list(accounts.values()) == [("007", "=سعود", None, None)]
