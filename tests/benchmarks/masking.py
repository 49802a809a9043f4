"""What masking misses, what it destroys and what it costs: `python -m tests.benchmarks.masking`."""

from collections import Counter
from functools import partial
from timeit import repeat

from datasets.masking import cases
from datasets.masking.hostile import PIECES
from postmortem_lsp.excerpts import snippets
from postmortem_lsp.excerpts.inert import printable
from postmortem_lsp.excerpts.masking import mask

SEEDS = range(20)
LABELS = (
    "cd server && python -m pytest -q tests/test_invoice.py | tail",
    "src/components/checkout/PaymentSummary/PaymentSummary.test.tsx",
    "git diff --stat origin/main...HEAD -- docs/ CHANGELOG.md src/",
    "Fix the rounding bug in invoices and add a regression test too",
    "/home/someone/projects/shop/server/billing/invoice_totals.py",
    'grep -rn "refresh_token" src/auth --include=*.ts | head -n 20',
)


def seconds(function, *arguments, number=1):
    return min(repeat(partial(function, *arguments), number=number, repeat=3)) / number


def print_misses():
    secrets = [case for seed in SEEDS for case in cases.secrets(seed)]
    missed = [case for case in secrets if case.leaks_in(mask(case.text))]
    print(f"Missed {len(missed)} of {len(secrets)} secrets")
    for group, total in Counter(case.group for case in secrets).items():
        print(f"  {group}: {sum(case.group == group for case in missed)} of {total}")
    for case in missed:
        print(f"  missed: {mask(case.text)!r}")


def print_damage():
    innocent = [text for _, text in cases.lookalikes()]
    damaged = [text for text in innocent if mask(text) != text]
    print(f"Changed {len(damaged)} of {len(innocent)} look-alikes")
    for text in damaged:
        print(f"  {text!r} -> {mask(text)!r}")


def print_costs():
    for label in LABELS:
        print(f"{seconds(mask, label, number=2000) * 1e6:5.1f} µs  {label}")
    short = "\n".join(LABELS * 200)
    long = short * (20_000_000 // len(short))
    for cut, size in (snippets.one_line, 80), (snippets.head, 20), (snippets.tail, 20):
        cost = seconds(cut, long, size)
        ratio = cost / seconds(cut, short, size)
        print(f"{cut.__name__} of 20 MB: {cost * 1e3:.1f} ms, {ratio:.1f} times that of 75 KB")


def print_growth():
    hints = " pass @ ? home -home- curl -p hook eyj "

    def cost(piece, size):
        return seconds(lambda text: mask(printable(text)), piece * (size // len(piece)) + hints)

    growth = {piece: cost(piece, 40_000) / cost(piece, 10_000) for piece in PIECES}
    worst = max(growth, key=growth.get)
    print(f"Hostile text 4 times as long costs at most {growth[worst]:.1f} times more ({worst!r})")


if __name__ == "__main__":
    print_misses()
    print_damage()
    print_costs()
    print_growth()
