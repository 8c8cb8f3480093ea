"""Why a column is not analysed. Each reason is a role."""

from ..messages import message
from ..study.roles import SetAside

AS_ASKED = SetAside(message("as asked"))
NOT_CHOSEN = SetAside(message("not among the chosen columns"))
EMPTY = SetAside(message("empty"))
NO_HEADER = SetAside(message("no header"))
TEXT = SetAside(message("text"))
COMMENTS = SetAside(message("comments"))
ROW_NUMBER = SetAside(message("row number"))
DATE = SetAside(message("date or time"))
SUMMARY = SetAside(message("summary of other columns"))
ASSESSOR = SetAside(message("describes the assessor"))
PRODUCT = SetAside(message("describes the product"))
TEST_DETAILS = SetAside(message("describes the test"))
DESIGN = SetAside(message("part of the design"))
YES_OR_NO = SetAside(message("yes or no, among scores"))
