#!/usr/bin/env python3
"""Draws the figures of `./dev bench --json FILE` as SVG: chart.py FILE > docs/images/speed.svg"""

import json
import sys

COLORS = {"sinew": "#d9622b", "box3d": "#5b7fa6", "jolt": "#8aa37b", "bullet": "#999999"}
LEFT, WIDTH, BAR, GAP = 150, 420, 13, 12


def time_of(figures):
    return figures.get("query_ns", figures.get("mean_ms"))


def rows(results):
    """Each scene's bars, scaled to its slowest engine."""
    y = GAP
    for result in results:
        times = {engine: time_of(figures) for engine, figures in result["engines"].items()}
        unit = "ns" if "query_ns" in result["engines"]["sinew"] else "ms"
        threads = f"{result['threads']} thread{'s' if result['threads'] > 1 else ''}"
        yield y, f'<text x="8" y="{y + BAR}">{result["scene"]}, {threads}</text>'
        for engine, time in times.items():
            width = WIDTH * time / max(times.values())
            label = f"{time:.0f}" if time >= 100 else f"{time:.3g}"
            yield y, f'<rect x="{LEFT}" y="{y}" width="{width:.1f}" height="{BAR - 2}" fill="{COLORS[engine]}"/>'
            yield y, f'<text x="{LEFT + width + 5:.1f}" y="{y + BAR - 3}">{engine} {label} {unit}</text>'
            y += BAR
        y += GAP


def main():
    with open(sys.argv[1], encoding="utf-8") as file:
        drawn = list(rows(json.load(file)))
    size = f'width="{LEFT + WIDTH + 130}" height="{drawn[-1][0] + BAR + GAP}"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">')
    print(f'<rect {size} fill="white"/>', *(element for _, element in drawn), "</svg>", sep="\n")


if __name__ == "__main__":
    main()
