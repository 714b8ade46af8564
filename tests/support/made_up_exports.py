"""Model-written respondent files, one of each kind that platforms and archives export. Every person is made up.

Each writer returns the right answers, tallied from the records before they are put in the file's layout.
"""

import csv
import json

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat

PEOPLE = 160


class Poll:
    """Draws answers, and notes what a build must make of them."""

    def __init__(self, weight=None):
        self.rng = np.random.default_rng(7)
        self.weights = self.rng.lognormal(0, 0.5, PEOPLE).round(4) if weight else np.ones(PEOPLE)
        self.expected = {"respondents": PEOPLE, "weight": weight, "groups": {}, "questions": [], "tick_all": []}

    def draw(self, answers):
        return [answers[at] for at in self.rng.permutation(np.arange(PEOPLE) % len(answers))]

    def share(self, chosen, asked):
        return self.weights[np.array(chosen)].sum() / self.weights[np.array(asked)].sum()

    def question(self, text, options, refusals="", not_asked="", ordered=True):
        """Each argument joins its answers with bars. The options are in scale order."""
        options, refusals = options.split("|"), refusals.split("|") if refusals else []
        cells = self.draw([*options, *refusals, *([not_asked] if not_asked else [])])
        asked = [cell != not_asked for cell in cells]
        shares = {answer: self.share([cell == answer for cell in cells], asked) for answer in (*options, *refusals)}
        positions = list(range(1, len(options) + 1)) if ordered else None
        self.expected["questions"].append(
            {"text": text, "options": options, "positions": positions, "refusals": refusals}
            | {"asked": sum(asked), "shares": shares}
        )
        return cells

    def group(self, column, names, missing=""):
        cells = self.draw([*names.split("|"), *([missing] if missing else [])])
        self.expected["groups"][column] = {name: cells.count(name) for name in names.split("|")}
        return cells

    def ages(self, column):
        self.expected["groups"][column] = "years of age"
        return self.rng.integers(18, 85, PEOPLE).tolist()

    def tick_all(self, text, items):
        """For each person, the items ticked."""
        ticks = [[item for item in items.split("|") if self.rng.random() < 0.4] for _ in range(PEOPLE)]
        asked = [bool(ticked) for ticked in ticks]
        shares = {item: self.share([item in ticked for ticked in ticks], asked) for item in items.split("|")}
        self.expected["tick_all"].append({"text": text, "asked": sum(asked), "shares": shares})
        return ticks

    def private(self, pattern, every=1):
        """Cells that must not reach a spec or a folder. All hold the word "private"."""
        return [pattern.format(at) if at % every == 0 else "" for at in range(PEOPLE)]


def stamps(pattern="2026-03-{:02} 1{}:{:02}:00"):
    return [pattern.format(1 + at % 28, at % 10, at % 60) for at in range(PEOPLE)]


def write_rows(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)


def write_columns(path, columns):
    """Each column lists its header cells, then a list of its people's cells."""
    write_rows(path, zip(*([*heads, *cells] for *heads, cells in columns), strict=True))


def write_labelled(path, columns):
    """Each column is a name, a label, its cells, and perhaps its codes as in "1=Yes|2=No"."""
    frame, value_labels = {}, {}
    for name, _, cells, *codes in columns:
        labels = {int(code): label for code, label in (pair.split("=") for pair in "".join(codes).split("|") if pair)}
        code_of = {label: code for code, label in labels.items()}
        frame[name] = [code_of.get(cell) or float(code_of.get(cell, cell)) for cell in cells] if codes else cells
        value_labels |= {name: labels} if labels else {}
    write = pyreadstat.write_dta if path.suffix == ".dta" else pyreadstat.write_sav
    write(
        pd.DataFrame(frame), path, column_labels=[column[1] for column in columns], variable_value_labels=value_labels
    )


def qualtrics(path):
    poll = Poll("Weight")
    grid, boxes = "Thinking about the ferry service, to what extent is it...", "Why do you take the ferry?"
    extent = "Not at all|To a small extent|To some extent|To a moderate extent|To a great extent"
    reasons = poll.tick_all(boxes, "Work|School, college or training|Shopping|Visiting family")
    rating = "Extremely bad|Somewhat bad|Neither good nor bad|Somewhat good|Extremely good"
    plain = [
        ("Q2", "How was your last crossing?", rating, ""),
        ("Q3_1", f"{grid} - punctual", extent, "No basis for judgement"),
        ("Q3_2", f"{grid} - affordable", extent, "No basis for judgement"),
        (
            "Q6",
            "Would you pay more for a night crossing?",
            "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
            "",
        ),
    ]
    columns = [
        ("StartDate", "Start Date", stamps()),
        ("EndDate", "End Date", stamps()),
        ("Status", "Response Type", ["IP Address"] * PEOPLE),
        ("IPAddress", "IP Address", poll.private("192.0.2.{}")),
        ("Progress", "Progress", [100] * PEOPLE),
        ("Finished", "Finished", ["TRUE"] * PEOPLE),
        ("ResponseId", "Response ID", [f"R_{at}" for at in range(PEOPLE)]),
        ("RecipientFirstName", "Recipient First Name", poll.draw(["private Ann", "private Bo", "private Cy"])),
        ("DistributionChannel", "Distribution Channel", poll.draw(["email", "anonymous", "qr"])),
        ("UserLanguage", "User Language", poll.draw(["EN", "FR-CA"])),
        ("Q_RecaptchaScore", "Q_RecaptchaScore", poll.draw([0.7, 0.9, 1])),
        ("Q1_Browser", "Click to write the question text - Browser", poll.draw(["Chrome", "Safari", "Edge"])),
        *((name, text, poll.question(text, options, refusals)) for name, text, options, refusals in plain),
        ("Q4", f"{boxes} Select all that apply. - Selected Choice", [",".join(ticked) for ticked in reasons]),
        ("Q5", "Any last thoughts?", poll.private("a private remark, number {}", every=40)),
        (
            "Q7",
            "How do you describe yourself? - Selected Choice",
            poll.group("Q7", "Male|Female|Non-binary / third gender", "Prefer not to say"),
        ),
        ("Q7_4_TEXT", "How do you describe yourself? - Prefer to self-describe - Text", poll.private("private {}", 50)),
        (
            "Q8",
            "What best describes your employment status over the last three months?",
            poll.group("Q8", "Working full-time|Student|Retired"),
        ),
        ("Weight", "Weight", poll.weights.tolist()),
    ]
    names, texts, cells = zip(*columns, strict=True)
    people = [list(row) for row in zip(*cells, strict=True)]
    unreal = [
        [*people[at][:2], status, "", 40, done, f"R_x{at}", *people[at][7:-1], ""]
        for at, (status, done) in enumerate([("Survey Test", "TRUE"), ("Spam", "TRUE"), ("IP Address", "FALSE")] * 2)
    ]
    import_ids = [[json.dumps({"ImportId": name}) for name in names]] * (path.suffix == ".csv")
    write_rows(path, [names, texts, *import_ids, *unreal[:3], *people, *unreal[3:]])
    return poll.expected


def surveymonkey(path):
    poll = Poll()
    grid, boxes = "How well does the swimming pool meet your needs", "When do you usually swim?"
    well = "Extremely well|Very well|Somewhat well|Not so well|Not at all well"
    rows = ["Lane swimming", "Lessons", "Changing rooms", "Parking", "Opening hours", "Water temperature"]
    times = "Before work|At lunch|Evenings|Weekends"
    ticks = poll.tick_all(boxes, times)
    worth, staff = "How would you rate the value for money?", "How quickly did the staff help you?"
    quick = "Much faster than expected|Faster than expected|About what I expected"
    quick += "|Slower than expected|Much slower than expected"
    write_columns(
        path,
        [
            ("respondent_id", "", list(range(11400, 11400 + PEOPLE))),
            ("collector_id", "", poll.draw([4021, 4022])),
            ("date_created", "", stamps("03/{:02}/2026 0{}:{:02}:00 PM")),
            ("date_modified", "", stamps("03/{:02}/2026 0{}:{:02}:30 PM")),
            ("email_address", "", poll.private("private{}@example.org")),
            ("custom_1", "", poll.draw(["private A", "private B"])),
            *(
                (grid * (item == rows[0]), item, poll.question(f"{grid} {item}", well, not_asked="N/A"))
                for item in rows
            ),
            (worth, "Response", poll.question(worth, "Excellent|Above average|Average|Below average|Poor")),
            (staff, "Response", poll.question(staff, quick)),
            *(
                (boxes * (item == "Before work"), item, [item * (item in each) for each in ticks])
                for item in times.split("|")
            ),
            (
                "How do you get here?",
                "Response",
                poll.question("How do you get here?", "Walk|Cycle|Bus|Other (please specify)", ordered=False),
            ),
            ("", "Other (please specify)", poll.private("private scooter", every=30)),
            (
                "Which of the following categories includes your age?",
                "Response",
                poll.group("Which of the following categories includes your age?", "17 or younger|18-39|40 or older"),
            ),
            (
                "Household Income",
                "Response",
                poll.group("Household Income", "$0-$24,999|$25,000-$74,999|$75,000+", "Prefer not to answer"),
            ),
            ("Device Type", "Response", poll.draw(["iOS Phone / Tablet", "Windows Desktop / Laptop"])),
        ],
    )
    return poll.expected


def coded(poll, name, text, codes, refusals=0, not_asked="", shown=None, label=None, ordered=True):
    """A column for `write_labelled`. The last `refusals` of `codes` state no opinion, and `shown` reorders the rest."""
    labels = [pair.partition("=")[2] for pair in codes.split("|") if pair.partition("=")[2] != not_asked]
    options, declined = labels[: len(labels) - refusals], labels[len(labels) - refusals :]
    cells = poll.question(text, shown or "|".join(options), "|".join(declined), not_asked, ordered)
    return name, label or text, cells, codes


def no_answers(path):
    poll = Poll("ponde")
    ladder = "|".join(["Ninguna confianza", *map(str, range(1, 10)), "Máxima confianza"])
    trust = poll.question("¿Cuánto confía en la cooperativa de riego?", ladder, "No tiene criterio|Rehúsa contestar")
    write_labelled(
        path,
        [
            ("registro", "Número de registro", list(range(PEOPLE))),
            coded(
                poll,
                "p1",
                "¿Cómo valora el estado de las acequias?",
                "1=Muy bueno|2=Bueno|3=Regular|4=Malo|5=Muy malo|8=N.S.|9=N.C.",
                2,
            ),
            coded(
                poll,
                "p2",
                "¿Le preocupa la sequía?",
                "1=Mucho|2=Bastante|3=Poco|4=Nada|-8=Lo ignora|-9=Omite la respuesta",
                2,
            ),
            (
                "p3",
                "¿Cuánto confía en la cooperativa de riego?",
                trust,
                "0=Ninguna confianza|10=Máxima confianza|98=No tiene criterio|99=Rehúsa contestar",
            ),
            coded(
                poll,
                "p4",
                "¿Es justo el turno de riego?",
                "0=No le corresponde responder|1=Justo|2=Injusto|9=No se pronuncia",
                1,
                "No le corresponde responder",
            ),
            coded(
                poll,
                "p5",
                "¿Qué cultivo prefiere?",
                "1=Olivo|2=Vid|3=Almendro|96=Otro cultivo|99=Sin dato",
                1,
                ordered=False,
            ),
            ("sexo", "Sexo de la persona entrevistada", poll.group("sexo", "Hombre|Mujer"), "1=Hombre|2=Mujer"),
            (
                "tamuni",
                "Tamaño de municipio",
                poll.group("tamuni", "Pequeño|Grande", "N.C."),
                "1=Pequeño|2=Grande|9=N.C.",
            ),
            ("ponde", "Coeficiente de ponderación", poll.weights),
        ],
    )
    return poll.expected


def opaque_names(path):
    poll = Poll("V301")
    questions = [
        (
            "V12",
            "Importance of age when choosing a chief",
            "1=Essential|2=Helpful but not essential|3=Irrelevant|9=Don't know",
        ),
        (
            "V13",
            "Weight of school bags is a problem",
            "1=Agree very strongly|2=Agree|3=Disagree|4=Disagree very strongly|9=Don't know",
        ),
        (
            "V14",
            "Gone without cooking fuel",
            "0=Never|1=Just once or twice|2=Several times|3=Many times|4=Always|9=Don't know",
        ),
        ("V15", "Gender quotas on the fishing board", "1=Should be required|2=Should not be required|9=Don't know"),
    ]
    write_labelled(
        path,
        [
            ("V1", "Questionnaire serial number", list(range(PEOPLE))),
            ("V2", "Interviewer's gender", poll.draw(["Man", "Woman"]), "1=Man|2=Woman"),
            ("V3", "Was the interview back-checked by a supervisor", poll.draw(["Yes", "No"]), "1=Yes|2=No"),
            *(coded(poll, name, text, codes, 1, label=f"{name}: {text}") for name, text, codes in questions),
            ("V240", "V240: Sex of respondent", poll.group("V240", "Man|Woman"), "1=Man|2=Woman"),
            ("V242", "V242: Age at last birthday", poll.ages("V242")),
            (
                "V248",
                "V248: Highest educational level attained",
                poll.group("V248", "None|Primary|University", "Refused"),
                "0=None|1=Primary|2=University|98=Refused",
            ),
            (
                "V256",
                "V256: Region where the interview was conducted",
                poll.group("V256", "Coast|Lakes|Hills"),
                "1=Coast|2=Lakes|3=Hills",
            ),
            ("V301", "Adjustment for unequal selection probabilities (weight)", poll.weights),
        ],
    )
    return poll.expected


def panel_wave(path):
    poll = Poll("WEIGHT_W88")
    questions = [
        (
            "BUSLANE_W88",
            "Have bus lanes helped or hurt local shops?",
            "1=Helped|2=Hurt|3=Not made much difference",
            "Helped|Not made much difference|Hurt",
        ),
        (
            "RULES_a_W88",
            "Should rules on each be stricter or looser? Fireworks",
            "1=Stricter|2=Looser|3=Left as they are",
            "Stricter|Left as they are|Looser",
        ),
        (
            "PACE_W88",
            "Is your town changing too quickly or too slowly?",
            "1=Too quickly|2=Too slowly|3=At about the right pace",
            "Too quickly|At about the right pace|Too slowly",
        ),
        (
            "TOURISM_W88",
            "What effect do visitors have?",
            "1=Mostly positive|2=Mostly negative|3=Neither positive nor negative",
            "Mostly positive|Neither positive nor negative|Mostly negative",
        ),
        ("NOISE_W88", "How much of a problem is noise?", "1=A major problem|2=A minor problem|3=Not a problem", None),
    ]
    write_labelled(
        path,
        [
            ("QKEY", "Unique ID", list(range(PEOPLE))),
            ("LANG_W88", "Language of interview", poll.draw(["English", "Spanish"]), "9=English|10=Spanish"),
            (
                "XTABLET_W88",
                "XTABLET_W88. Flag for tablet households",
                poll.draw(["Tablet HH", "Non-tablet HH"]),
                "1=Tablet HH|2=Non-tablet HH",
            ),
            *(
                coded(poll, name, text, f"{codes}|99=Refused", 1, shown=shown, label=f"{name}. {text}")
                for name, text, codes, shown in questions
            ),
            coded(
                poll,
                "BEST_W88",
                "Who should run the harbour?",
                "1=The town|2=The state|3=A company|99=Refused",
                1,
                label="BEST. Who should run the harbour?",
                ordered=False,
            ),
            (
                "F_IDEO",
                "Ideology",
                poll.group("F_IDEO", "Very conservative|Moderate|Very liberal", "Refused"),
                "1=Very conservative|3=Moderate|5=Very liberal|99=Refused",
            ),
            (
                "F_ATTEND",
                "Religious service attendance",
                poll.group("F_ATTEND", "Weekly|Seldom|Never"),
                "1=Weekly|2=Seldom|3=Never",
            ),
            (
                "F_INC_TIER2",
                "Income tier 3-way",
                poll.group("F_INC_TIER2", "Lower income|Upper income"),
                "1=Lower income|3=Upper income",
            ),
            ("WEIGHT_W88", "Wave 88 weight", poll.weights),
        ],
    )
    return poll.expected


def google_forms(path):
    poll = Poll()
    grid = "How comfortable would you be doing each of these?"
    comfort = "Very uncomfortable|A bit uncomfortable|Neutral|A bit comfortable|Very comfortable"
    plain = [
        (
            "The choir should tour abroad.",
            "Agree strongly|Agree a little|Neither|Disagree a little|Disagree strongly",
            "No strong view",
        ),
        (
            "How often do you practise at home?",
            "Every day|A few times a week|Once a week|Once or twice a month|Hardly ever",
            "",
        ),
        (
            "Do you back the move to Tuesdays?",
            "Strongly in favour|In favour|On the fence|Against|Strongly against",
            "I'd rather not answer",
        ),
        ("How was the spring concert?", "Brilliant|Good|So-so|Poor|Dreadful", "I can't remember"),
        ("How long should rehearsals be?", "Under 1 hour|1-2 hours|More than 2 hours", ""),
        ("How much did you enjoy the workshop?", "Loved it|Liked it|It was okay|Disliked it|Hated it", ""),
    ]
    write_columns(
        path,
        [
            ("Timestamp", stamps("{}/3/2026 1{}:{:02}:00")),
            ("Username", poll.private("private{}@example.org")),
            *((text, poll.question(text, options, refusals)) for text, options, refusals in plain),
            *((f"{grid} [{item}]", poll.question(f"{grid} {item}", comfort)) for item in ("A solo", "Sight-reading")),
            (
                "Which piece should we drop?",
                poll.question(
                    "Which piece should we drop?", "No Answer Came|Missing You|Very Merry Men", ordered=False
                ),
            ),
            (
                "Which age bracket are you in?",
                poll.group("Which age bracket are you in?", "Under 30|30 to 59|60 or over"),
            ),
            ("I identify as", poll.group("I identify as", "Female|Male|Non-binary", "Rather not disclose")),
        ],
    )
    return poll.expected


def limesurvey(path):
    poll = Poll()
    grid = "Que pensez-vous de ces propositions pour le marché ?"
    accord = "Tout à fait d'accord|Plutôt d'accord|Plutôt pas d'accord|Pas du tout d'accord"
    plain = [
        ("Y achetez-vous du poisson ?", "Chaque semaine|Une à deux fois par mois|Moins souvent|Jamais", ""),
        ("La halle est-elle utile ?", "Indispensable|Très utile|Assez utile|Peu utile|Inutile", "Sans avis"),
        (
            "Viendriez-vous le soir ?",
            "Oui, certainement|Oui, probablement|Non, probablement pas|Non, certainement pas",
            "Je ne sais pas trop",
        ),
        (
            "Les prix sont-ils élevés ?",
            "Beaucoup trop élevés|Un peu trop élevés|Corrects|Un peu trop bas|Beaucoup trop bas",
            "Ne souhaite pas se prononcer",
        ),
    ]
    write_columns(
        path,
        [
            ("ID de la réponse", list(range(PEOPLE))),
            ("Date de soumission", stamps()),
            ("Dernière page", poll.draw([2, 3])),
            ("Langue de départ", poll.draw(["fr", "br"])),
            ("Tête de série", list(range(9000, 9000 + PEOPLE))),
            *(
                (f"{grid} [{item}]", poll.question(f"{grid} {item}", accord, "Ne se prononce pas"))
                for item in ("Ouvrir le lundi", "Interdire les sacs")
            ),
            *((text, poll.question(text, options, refusals)) for text, options, refusals in plain),
            (
                "Quel étal préférez-vous ?",
                poll.question("Quel étal préférez-vous ?", "Fromages|Fleurs|Pain", ordered=False),
            ),
            ("Vous êtes :", poll.group("Vous êtes :", "Une femme|Un homme")),
            (
                "Dans quelle tranche d’âge vous situez-vous ?",
                poll.group(
                    "Dans quelle tranche d’âge vous situez-vous ?", "Moins de 30 ans|30 à 59 ans|60 ans et plus"
                ),
            ),
            ("Temps total", poll.draw([61.5, 80.25, 95.0])),
        ],
    )
    return poll.expected


def tick_all(path):
    poll = Poll("wgt")
    birds, lines, tools = "Which birds visit your feeder?", "Which bus routes do you use?", "What do you own?"
    owned = poll.tick_all(tools, "Binoculars|A field guide|A camera")
    cost = "Is membership worth it?"
    write_columns(
        path,
        [
            ("respondent", list(range(PEOPLE))),
            (
                birds,
                [
                    "".join(f"{bird};" for bird in each)
                    for each in poll.tick_all(birds, "Robin|Tits (blue, great)|Wren|Finch")
                ],
            ),
            (lines, [",".join(each) for each in poll.tick_all(lines, "3|5|30|50")]),
            (
                "What puts you off?",
                [
                    ", ".join(each)
                    for each in poll.tick_all("What puts you off?", "Rain|Early starts, before dawn|Cost|Mud")
                ],
            ),
            *(
                (f"{tools} [{item}]", ["1" * (item in each) for each in owned])
                for item in ("Binoculars", "A field guide", "A camera")
            ),
            (
                cost,
                poll.question(
                    cost, "Yes, definitely|Yes, to some extent|No, not really|No, not at all", "Hmm, not sure"
                ),
            ),
            (
                "Where do you watch?",
                poll.question(
                    "Where do you watch?", "Woods, mostly|Coast, mostly|Garden, mostly|Anywhere", ordered=False
                ),
            ),
            ("sex", poll.group("sex", "F|M")),
            ("wgt", poll.weights.tolist()),
        ],
    )
    return poll.expected


def wrong_encoding(path):
    """A Stata file of a version that is always UTF-8, with Windows-1250 in its labels."""
    poll = Poll("waga")
    write_labelled(
        path,
        [
            coded(poll, "p1", "Czy ławki w parku są wygodne?", "1=Tak|2=Nie|8=Trudno powiedzieć", 1),
            ("sex", "Płeć", poll.group("sex", "Mężczyzna|Kobieta"), "1=Mężczyzna|2=Kobieta"),
            ("waga", "Sampling weight", poll.weights),
        ],
    )
    content = path.read_bytes()
    for text in ("Czy ławki w parku są wygodne?", "Trudno powiedzieć", "Płeć", "Mężczyzna"):
        content = content.replace(text.encode(), text.encode("cp1250").ljust(len(text.encode())))
    path.write_bytes(content)
    return poll.expected | {"encoding": "windows-1250"}


WRITERS = {
    "qualtrics.xlsx": qualtrics,
    "qualtrics.csv": qualtrics,
    "surveymonkey.xlsx": surveymonkey,
    "surveymonkey.csv": surveymonkey,
    "no_answers.sav": no_answers,
    "opaque_names.dta": opaque_names,
    "panel_wave.sav": panel_wave,
    "google_forms.csv": google_forms,
    "limesurvey.xlsx": limesurvey,
    "tick_all.csv": tick_all,
    "wrong_encoding.dta": wrong_encoding,
}
