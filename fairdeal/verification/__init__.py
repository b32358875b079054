"""The five passes of protocol section 8, and the report. Start at verifier.py. Private."""

from fairdeal.verification.examination import FORK_FORMAT, KINDS, Examination, Pass, read_record
from fairdeal.verification.hand import HandExamination, read_receipts
from fairdeal.verification.report import Finding, Note, Report, Seat, Verdict, finding, note
from fairdeal.verification.verifier import examine, examine_deal, examine_either
