"""Compares the output that the manual shows with what a command printed.

Words, counts, line numbers and the nesting of a tree must be the same, and each
figure must stand under the same heading. A line `...` stands for any lines, and
a `...` within a line for any text without blanks. Only these may differ:

- A time may be any time. In a table of times, so may the shares, the order of
  the rows, and the rows such as `[kernel]` that exist only if a sample hit them.
- A cost, or a share of one, may be off by `TOLERANCE`, since it depends on the
  compiler.
- The few figures that `INCIDENTAL` lists.
"""

import math
import re
from dataclasses import dataclass

TOLERANCE = 0.25
ELLIPSIS = "..."

TIME = r"\d[\d,.]* (?:ns|us|ms|s)\b"
NUMBER = r"[+-]?\d(?:[\d,.]*\d)?%?"
CELL = re.compile(r"\S+(?: \S+)*")
METRIC = re.compile(r"(\w+): \d|(?:Regression|No regression): (\w+)")
# In a table of a metric, the columns that hold its values.
VALUE_HEADINGS = {"inclusive", "self", "change", "of total", "of change"}
SAMPLED_ROW = re.compile(r"\[(kernel|profiler|unattributed)\]$")
# A busy machine, or one that forbids perf_event_open, may add these.
SAMPLING_WARNING = re.compile(r"warning: (much of the CPU time|time was sampled at)")
INCIDENTAL = {
    rf"{TIME}|(?<=, self )0": "TIME",
    # The contexts that a view leaves out include those that only a sample found.
    r"(?<=\(\+)\d+(?=\)$)|^\d+(?= more contexts)": "SOME",
    r"(?<=thread )\d+(?= waits| took)": "ID",
    r"(?<=confidence )\d+%": "SHARE",
    r"Stage \d is the bottleneck\. Balance is \d+%": "BOTTLENECK",
    r"(?<=could run )[\d.]+": "RATIO",
}


@dataclass(frozen=True)
class Line:
    text: str
    """What has to be the same, with a placeholder for each figure that varies."""
    costs: tuple[str, ...] = ()

    def fits(self, real: "Line") -> bool:
        pattern = r"\S*".join(map(re.escape, self.text.split(ELLIPSIS)))
        return bool(re.fullmatch(pattern, real.text)) and all(
            is_close(shown, cost) for shown, cost in zip(self.costs, real.costs)
        )


@dataclass(frozen=True)
class TimedRows:
    """The rows of a table that is sorted by time."""

    rows: list[Line]

    def fits(self, real: "TimedRows") -> bool:
        left = list(real.rows)
        for row in self.rows:
            if row in left:
                left.remove(row)
            elif row.text != ELLIPSIS:
                return False
        # A row without a count is code in which a sample happened to fall.
        counted = [row for row in left if re.search(r"=\d", row.text)]
        return not counted or Line(ELLIPSIS) in self.rows


def is_close(shown: str, real: str) -> bool:
    first, second = (float(re.sub("[,%]", "", text)) for text in (shown, real))
    # A small share is rounded to a digit or two.
    slack = 0.2 if shown.endswith("%") else 0
    return math.isclose(first, second, rel_tol=TOLERANCE, abs_tol=slack)


def read_sentence(text: str) -> Line:
    """Reads any line that is not a row of a table of times or costs."""
    varying = rf"{NUMBER}(?= cost,)"
    if re.search(r"\bcost:? \d", text):
        varying = rf"(?:(?<=cost )|(?<=cost: )|(?<=-> )|(?<=\()){NUMBER}"
    costs = tuple(re.findall(varying, text))
    masked = re.sub(varying, "COST", text)
    for pattern, placeholder in INCIDENTAL.items():
        masked = re.sub(pattern, placeholder, masked)
    # A figure that varies has a width that varies.
    return Line(text if masked == text else " ".join(masked.split()), costs)


def read_row(text: str, headings: str, metric: str) -> Line:
    """Figures end where their heading ends. The last column begins where its does."""
    *columns, last = CELL.finditer(headings)
    heading_at = {column.end(): column[0] for column in columns}
    cells: list[str] = []
    costs = []
    for cell in CELL.finditer(text[: last.start()]):
        # A share has no heading of its own.
        heading = heading_at.get(cell.end(), "share" if "%" in cell[0] else "")
        value = cell[0]
        if heading in VALUE_HEADINGS or heading == "share":
            if metric == "cost" and re.fullmatch(NUMBER, value):
                costs.append(value)
                value = "COST"
            elif metric == "cpu" and re.fullmatch(rf"{TIME}|0|[\d.]+%", value):
                if heading == "self" and cells:
                    continue  # It is blank if no sample fell there.
                value = "TIME"
        cells.append(f"{heading}={value}")
    return Line(" ".join([*cells, "|" + text[last.start() :]]), tuple(costs))


def read(lines: list[str]) -> list[Line | TimedRows]:
    items: list[Line | TimedRows] = []
    metric = headings = ""
    for text in map(str.rstrip, lines):
        if SAMPLING_WARNING.match(text) or SAMPLED_ROW.search(text):
            continue
        if found := METRIC.match(text):
            metric = found[1] or found[2]
        if not text:
            headings = ""
        if headings:
            row = Line(text) if text == ELLIPSIS else read_row(text, headings, metric)
            rows = items[-1]
            if isinstance(rows, TimedRows):
                rows.rows.append(row)
            else:
                items.append(row)
        elif metric in ("cpu", "cost") and VALUE_HEADINGS & set(CELL.findall(text)):
            headings = text
            items.append(Line("|".join(CELL.findall(text))))
            if metric == "cpu":
                items.append(TimedRows([]))
        else:
            items.append(read_sentence(text))
    return items


def fit(shown: list[Line | TimedRows], real: list[Line | TimedRows]) -> bool:
    if not shown:
        return not real
    if shown[0] == Line(ELLIPSIS):
        return any(fit(shown[1:], real[start:]) for start in range(len(real) + 1))
    match shown[0], real[0] if real else None:
        case Line() as line, Line() as real_line:
            return line.fits(real_line) and fit(shown[1:], real[1:])
        case TimedRows() as rows, TimedRows() as real_rows:
            return rows.fits(real_rows) and fit(shown[1:], real[1:])
    return False


def agrees(shown: list[str], real: list[str]) -> bool:
    return fit(read(shown), read(real))
