"""The benchmark's results as rows of a Markdown table."""

HEADER = """\
| Case | Time | Ratio | In CPU time | Peak MiB | Target |
|---|--:|--:|--:|--:|---|"""


def row(case, *, seconds=None, ratio=None, cpu_ratio=None, peak_mib=None, targets=()):
    cells = [
        case,
        "" if seconds is None else f"{seconds * 1000:,.{0 if seconds >= 0.01 else 1}f} ms",
        "" if ratio is None else f"{ratio:.2f}",
        "" if cpu_ratio is None else f"{cpu_ratio:.2f}",
        "" if peak_mib is None else f"{peak_mib:.0f}",
        "; ".join(targets),
    ]
    return f"| {' | '.join(cells)} |"


def compared(case, cost, yardstick, *, most=None, most_mib=None, targets=()):
    ratio = cost.wall / yardstick.wall
    return row(
        case,
        seconds=cost.wall,
        ratio=ratio,
        cpu_ratio=cost.cpu / yardstick.cpu,
        peak_mib=cost.peak_mib,
        targets=[*at_most(ratio, most), *at_most(cost.peak_mib, most_mib, " MiB"), *targets],
    )


def at_most(value, limit, unit=""):
    """The verdict in a list, which is empty if there is no limit."""
    return [] if limit is None else [verdict(f"{limit:g}{unit}", value <= limit)]


def verdict(target, is_met):
    return f"{target}: {'met' if is_met else '**not met**'}"
