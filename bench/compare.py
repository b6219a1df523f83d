#!/usr/bin/env python3
"""Builds Goldvale and the Bevy village, runs both, and prints their median frame times side by side."""

import argparse
import json
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
# For each view, the fastest of Bevy's settings on an H100.
BEVY_SETTINGS = {
    "street": "--no-cpu-culling --occlusion",
    "hill": "--no-cpu-culling --lod",
    "overview": "--no-cpu-culling --lod",
}


def build(crate: Path, *target: str) -> Path:
    command = ["cargo", "build", "--release", "--locked", "--target-dir", "target", *target]
    subprocess.run(command, cwd=crate, check=True)
    return crate / "target" / "release"


def median_ms(*command: str | Path) -> float:
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return float(json.loads(printed.splitlines()[-1])["median_ms"])


def chart(times: dict[str, tuple[float, float]]) -> str:
    scale = 440 / max(bevy for bevy, _ in times.values())
    height = 56 * len(times) + 40
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{height}" font-family="sans-serif">\n'
    svg += '<rect width="100%" height="100%" fill="#fff"/>\n<text x="10" y="22">Median frame time</text>\n'
    for row, (view, (bevy, goldvale)) in enumerate(times.items()):
        svg += f'<text x="10" y="{64 + 56 * row}">{view}</text>\n'
        for y, name, time, color in [(38, "Bevy", bevy, "#999"), (60, "Goldvale", goldvale, "#d99a1e")]:
            y, width = y + 56 * row, round(time * scale)
            svg += f'<rect x="90" y="{y}" width="{width}" height="19" fill="{color}"/>\n'
            svg += f'<text x="{96 + width}" y="{y + 15}">{name} {time:.2f} ms</text>\n'
    return svg + "</svg>\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="39,990 houses at 384x216, for a software driver")
    parser.add_argument("--goldvale", type=Path, help="use this binary instead of building one")
    parser.add_argument("--bevy", type=Path, help="use this binary instead of building one")
    parser.add_argument("--chart", type=Path, help="also write an SVG chart")
    options = parser.parse_args()
    goldvale = options.goldvale or build(HERE.parent) / "goldvale"
    bevy = options.bevy or build(HERE / "bevy-village", "--examples") / "examples" / "bevy-village"
    small: bool = options.small
    scene, houses, size = ("village-small", "39990", "384x216") if small else ("village", "999990", "1920x1080")

    times = {}
    print("| View | Bevy, ms | Goldvale, ms | Ratio |\n|---|---|---|---|")
    for view, settings in BEVY_SETTINGS.items():
        common = ["--view", view, "--size", size]
        theirs = median_ms(
            bevy,
            *common,
            "--houses",
            houses,
            "--no-static-opt",
            *("--lod --anisotropy 1" if small else settings).split(),
        )
        ours = median_ms(goldvale, "bench", HERE / f"{scene}.toml", *common, "--json")
        times[view] = (theirs, ours)
        print(f"| {view} | {theirs:.1f} | {ours:.2f} | {theirs / ours:.1f} |", flush=True)
    if options.chart:
        options.chart.write_text(chart(times))


if __name__ == "__main__":
    main()
