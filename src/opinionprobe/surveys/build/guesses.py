"""What a column or an answer probably is, judged by English and a few common foreign words."""

import re
from collections.abc import Sequence

from opinionprobe.tables import match_key
from opinionprobe.tables.matching import snake_case

_WEIGHT = re.compile(r".*(weight|wgt|gewicht|poids|ponder).*|(.*_)?(wt|peso)(_.*|\d*|ss.*)")
_ID = re.compile(r"(resp|respondent|response|case|person|participant|u)?_?id(no)?|qkey|serial")
_AGE = re.compile(r"(.*_)?(age|alter|edad|âge|idade)(_.*)?")
_DEMOGRAPHIC = re.compile(
    r"(.*_)?(sex[eo]?|gender|geschlecht|g[eé]nero|race|ethnic\w*|educ\w*|degree|income|region|province|state|country"
    r"|urban\w*|party(id)?|polparty|partei|polviews|(pol)?ideo\w*|relig(ion)?|marital|age_?(group|cat|band)\w*)\d*"
)
_BOOKKEEPING = re.compile(r"index|rownames|year|wave|mode|form|date|duration|strat(um|a)|psu|population")
_REFUSAL = re.compile(
    r".*(refus|(don'?t|do not) know|no answer|not sure|no opinion|prefer not|can'?t (say|choose)|declined"
    r"|keine angabe|weiss nicht|ne sai[st] pas|no sabe|no contesta).*|dk(/.*)?|ns/nc|nsp"
)
_NOT_ASKED = re.compile(
    r".*(not asked|not applicable|inapplicable|skipped|missing).*|iap|n/?a|nan|null|#n/a|#null!|\.[a-z]?"
)
_SCALES = (
    "strongly agree, agree, somewhat agree, neither agree nor disagree, neutral, somewhat disagree, disagree, "
    "strongly disagree",
    "strongly (favor|support|approve), (favor|support|approve), somewhat (favor|support|approve), neither.*, "
    "somewhat (oppose|disapprove), (oppose|disapprove), strongly (oppose|disapprove)",
    "excellent, very good, good, (only )?fair, poor, very poor",
    "extremely.*, very.*, (somewhat|fairly).*, not ?(too|very).*, not( at all.*| [a-z]+ at all)?",
    "always, (very )?often, sometimes, (rarely|seldom), never",
    "a (great deal|lot), (a fair amount|some), (a little|not (too )?much), (none|nothing|not)( at all)?",
    "yes, no",
)


def role_of(column: str) -> str | None:
    """One of weight, id, age, demographic and bookkeeping."""
    roles = {"weight": _WEIGHT, "id": _ID, "demographic": _DEMOGRAPHIC, "age": _AGE, "bookkeeping": _BOOKKEEPING}
    name = snake_case(column)
    return next((role for role, pattern in roles.items() if len(name) <= 40 and pattern.fullmatch(name)), None)


def is_refusal(text: str) -> bool:
    return bool(_REFUSAL.fullmatch(match_key(text)))


def is_not_asked(text: str) -> bool:
    return bool(_NOT_ASKED.fullmatch(match_key(text)))


def in_scale_order(answers: Sequence[str]) -> list[str] | None:
    """The answers in the order of a well-known scale, if each is a different step on one."""
    for scale in _SCALES:
        steps = scale.split(", ")
        ranks = {
            next((at for at, step in enumerate(steps) if re.fullmatch(step, match_key(answer))), -1): answer
            for answer in answers
        }
        if -1 not in ranks and len(ranks) == len(answers):
            return [ranks[at] for at in sorted(ranks)]
    return None
