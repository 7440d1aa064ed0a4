"""The statistics: what one run's steps show, and whether two sets of runs differ."""

import math
import random
from dataclasses import dataclass
from statistics import NormalDist, fmean, median

RESAMPLES = 2000
CONFIDENCE = 0.95
# Where the processes happen to lie in memory is worth this much, however many there are.
LEAST_DIFFERENCE = 0.02
# Student's t at that confidence, for 1, 2, ... degrees of freedom.
T_QUANTILES = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23]
WINDOWS = 10


def peak(steps: list[float]) -> float:
    return max(median(steps[len(steps) // 2:]), 1e-6)


def classify(steps: list[float]) -> tuple[str, int]:
    """The run's course, and the step from which it is steady. It compares the medians of windows with the peak."""
    if len(steps) < WINDOWS:
        return "too short to class", len(steps) // 2
    level = peak(steps)
    later = steps[len(steps) // 2:]
    jitter = median(abs(a - b) for a, b in zip(later, later[1:]))
    tolerance = max(0.1 * level, 4 * jitter / math.sqrt(len(steps) // WINDOWS))
    starts = [len(steps) * index // WINDOWS for index in range(WINDOWS + 1)]
    levels = [median(steps[start:end]) for start, end in zip(starts, starts[1:])]
    unsteady = [index for index, each in enumerate(levels) if abs(each - level) > tolerance]
    # One stray window is the machine's doing.
    unsteady = [index for index in unsteady if index == 0 or index - 1 in unsteady or index + 1 in unsteady]
    if min(levels[-3:]) > min(max(levels[index:index + 2]) for index in range(WINDOWS // 2)) + tolerance:
        return "slowing down", len(steps) // 2
    if unsteady and unsteady[-1] >= WINDOWS - 3:
        return "never steady", len(steps) // 2
    if unsteady:
        return "warming up", starts[unsteady[-1] + 1]
    slow_steps = next((index for index, each in enumerate(steps) if each <= 1.5 * level + 4 * jitter), 0)
    return "warming up" if slow_steps else "flat", slow_steps


@dataclass(frozen=True)
class Ratio:
    value: float
    # Of the confidence interval. One round gives none.
    low: float = 0
    high: float = math.inf

    def is_difference(self) -> bool:
        return (self.low > 1 or self.high < 1) and abs(math.log(self.value)) > LEAST_DIFFERENCE

    def inverse(self) -> "Ratio":
        return Ratio(1 / self.value, 1 / self.high, 1 / self.low if self.low else math.inf)

    def __str__(self) -> str:
        return f"{self.value:.2f}x" + (f" [{self.low:.2f}, {self.high:.2f}]" if self.low else "")


def centre(sample: list[float]) -> float:
    """The mean without the outer fifths, where the processes that the machine disturbed are."""
    cut = (len(sample) + 2) // 5
    return fmean(sorted(sample)[cut:len(sample) - cut])


def estimate(samples: list[list[float]], weight: float) -> Ratio:
    """The exponential of the samples' centres, added up and weighted. Each sample is resampled by itself."""
    value = weight * sum(map(centre, samples))
    size = min(map(len, samples))
    if size < 2:
        return Ratio(math.exp(value))
    generator = random.Random(0)
    values = sorted(weight * sum(centre(generator.choices(sample, k=len(sample))) for sample in samples)
                    for _ in range(RESAMPLES))
    tail = int(RESAMPLES * (1 - CONFIDENCE) / 2)
    # A percentile interval from a few values is too narrow, by what sets Student's t apart from the normal.
    normal = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    freedom = sum(len(sample) - 1 for sample in samples)
    student = T_QUANTILES[freedom - 1] if freedom <= len(T_QUANTILES) else normal + 2.6 / freedom
    widening = student / normal * math.sqrt(size / (size - 1))
    low, high = (value + (bound - value) * widening for bound in (values[tail], values[-tail]))
    return Ratio(math.exp(value), math.exp(min(low, value)), math.exp(max(high, value)))


def paired_speed(programs: list[list[tuple[float, float]]]) -> Ratio:
    """How fast the second of each pair of costs is against the first: the geometric mean over the programs."""
    return estimate([[math.log(first / second) for first, second in pairs] for pairs in programs], 1 / len(programs))


def unpaired_speed(programs: list[tuple[list[float], list[float]]]) -> Ratio:
    """The same for costs that were not measured side by side."""
    return estimate([[sign * math.log(cost) for cost in costs]
                     for sides in programs for sign, costs in zip((1, -1), sides)], 1 / len(programs))
