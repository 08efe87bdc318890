"""Prints measured figures, and holds them against their targets."""

from typing import Optional

missed: list[str] = []


def show(
    name: str,
    value: float,
    unit: str,
    at_most: Optional[float] = None,
    at_least: Optional[float] = None,
) -> None:
    line = f"{name:<58}{value:>12,.2f} {unit:<8}"

    if at_most is not None or at_least is not None:
        met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
        target = f"at most {at_most:g}" if at_most is not None else f"at least {at_least:g}"
        line += f" {target}: {'met' if met else 'MISSED'}"
        if not met:
            missed.append(name)

    print(line.rstrip(), flush=True)
