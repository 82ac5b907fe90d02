"""A row of the table: measured in turns with its peer, and judged against its target."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from servers import Missing

ROUNDS = 5
HEADER = ("| row | work | poollab | peer | ratio | target | met |\n"
          "|---|---|---|---|---|---|---|")


def figure(values: list[float], unit: str) -> str:
    """The median, and half the range."""
    middle = statistics.median(values)
    spread = (max(values) - min(values)) / 2
    digits = 0 if abs(middle) >= 100 else 1 if abs(middle) >= 10 else 2
    if unit == "/s" and middle >= 10_000:
        return f"{middle / 1000:,.0f} ± {spread / 1000:,.0f} k/s"
    return f"{middle:,.{digits}f} ± {spread:,.{digits}f} {unit.replace('us', 'µs')}"


@dataclass
class Row:
    name: str
    work: str
    unit: str  # more is better only for "/s"
    measure: Callable[[str, int], float]  # given whose turn it is, and the round
    peer: str | None = None
    times_better: float | None = None
    below: float | None = None

    def run(self) -> tuple[str, bool]:
        ours: list[float] = []
        theirs: list[float] = []
        try:
            for number in range(ROUNDS):
                ours.append(self.measure("poollab", number))
                if self.peer:
                    theirs.append(self.measure(self.peer, number))
        except Missing as missing:
            return f"| {self.name} | {self.work} | | {missing} is missing | | | no |", False

        mine = statistics.median(ours)
        peer = ratio = target = ""
        met = True
        if theirs:
            peer = f"{self.peer} {figure(theirs, self.unit)}"
        if self.times_better:
            better = (mine / statistics.median(theirs)) ** (1 if self.unit == "/s" else -1)
            ratio, target = f"{better:.{2 if better < 10 else 0}f}×", f"{self.times_better}×"
            met = better >= self.times_better
        if self.below:
            target, met = f"under {self.below}", mine < self.below
        verdict = "" if not target else "yes" if met else "no"
        cells = [self.name, self.work, figure(ours, self.unit), peer, ratio, target, verdict]
        return "| " + " | ".join(cells) + " |", met
