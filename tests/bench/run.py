"""Times what authors wait for, and then prints a table of workloads beside a bare C loop, and Coin if given."""
import argparse
import json
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from waits import WAITS, time_waits
from workloads import WORKLOADS, Workload

Figures = dict[str, float]
TICKS = 60
FRAMES = 10
# A program that is started from here inherits this one's peak memory; one that a shell forks does not.
FORKED = ["sh", "-c", '"$@"; exit $?', "sh"]
ROOM = ["--max-memory", str(1 << 35)]  # for a large --scale
DISPLAY = [] if os.environ.get("DISPLAY") else ["xvfb-run", "-a"]  # Coin draws through GLX


def measure(commands: dict[str, list[str]], rounds: int) -> dict[str, Figures]:
    """The best of each figure. The players take turns, so that a busy spell hits them all."""
    best: dict[str, Figures] = {player: {} for player in commands}
    for _ in range(rounds):
        for player, command in commands.items():
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                sys.exit(f"{shlex.join(command)} failed:\n{done.stderr}")
            for figure, value in json.loads(done.stdout.splitlines()[-1]).items():
                best[player][figure] = min(float(value), best[player].get(figure, float("inf")))
    return best


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.2g}" if value < 10 else f"{value:.0f}"


def cell(figure: str, ours: Figures, coin: Figures, before: Figures) -> str:
    ratios = [f"{label}{number(other[figure] / ours[figure])}×" for label, other in (("", coin), ("before ", before))
              if figure in other and ours[figure] > 0]
    return number(ours[figure]) + (f" ({', '.join(ratios)})" if ratios else "")


def row(name: str, workload: Workload, folder: Path, args: argparse.Namespace) -> list[str]:
    count = max(1, round(workload.count * args.scale))
    vrml, xml = folder / f"{name}.wrl", folder / f"{name}.x3d"
    vrml.write_text(workload.text(count))
    subprocess.run([args.vobroute, "convert", str(vrml), "-o", str(xml), *ROOM], check=True)
    commands = {"ours": [args.vobroute, "bench", str(vrml), "--ticks", str(workload.ticks or TICKS), *ROOM],
                "xml": [args.vobroute, "bench", str(xml), "--ticks", "1", *ROOM],
                "bare": [args.bare_ode if workload.uses_ode else args.bare, workload.bare,
                         str(workload.moving or count)]}
    if workload.has_figures or workload.ticks:
        commands["own"] = [args.own_share, str(vrml), str(workload.ticks or 2 * TICKS)]
    with_coin = args.coin and workload.is_standard
    if args.render or with_coin or workload.has_figures:
        commands["our frames"] = [args.vobroute, "bench", str(vrml), "--ticks", str(workload.ticks or FRAMES), "--render",
                                  *ROOM]
    if with_coin:
        coin = [*FORKED, *shlex.split(args.coin), str(vrml)]
        commands["coin"] = [*coin, str(TICKS)]
        commands["coin's frames"] = [*DISPLAY, *coin, str(FRAMES), "--render"]
    if args.before:
        commands |= {f"{name} before": [args.before, *commands[name][1:]] for name in ("ours", "our frames") if name in commands}
    best = measure(commands, args.rounds)
    ours, theirs, before = best["ours"], best.get("coin", {}), best.get("ours before", {})
    if theirs and not math.isclose(ours["checksum"], theirs["checksum"], rel_tol=1e-3, abs_tol=1e-3):
        print(f"{name}: the checksums differ, {ours['checksum']} and Coin's {theirs['checksum']}", file=sys.stderr)
    frames = [cell(figure, best["our frames"], best.get("coin's frames", {}), best.get("our frames before", {}))
              if "our frames" in best else "" for figure in ("frame_ms", "antialiased_frame_ms")]
    return [name, f"{count:,}", cell("tick_us", ours, theirs, before), number(best["bare"]["tick_us"]),
            cell("load_ms", ours, theirs, before), number(best["xml"]["load_ms"]), cell("peak_mb", ours, theirs, before), *frames,
            number(best["own"]["own_ms"]) if "own" in best else ""]


def print_table(args: argparse.Namespace, names: list[str]) -> None:
    heads = ["workload", "size", "tick, µs", "bare loop, µs", "load, ms", "XML load, ms", "peak, MB", "frame, ms",
             "antialiased, ms", "our share, ms"]
    print("\n|", " | ".join(heads), "|\n| --- |" + " --: |" * (len(heads) - 1))
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            if args.bare_ode or not WORKLOADS[name].uses_ode:
                print("|", " | ".join(row(name, WORKLOADS[name], folder, args)), "|", flush=True)


def program(name: str) -> str:
    found = shutil.which(name)
    if not found:
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return os.path.abspath(found)


def has_browser() -> bool:
    playwright = Path(__file__).resolve().parents[2] / "node_modules/playwright-core"
    return playwright.is_dir() and bool(os.environ.get("CHROMIUM") or shutil.which("chromium"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=", ".join([*WAITS, "page", *WORKLOADS]))
    parser.add_argument("--vobroute", required=True, type=program)
    parser.add_argument("--before", type=program, help="another build of vobroute, to compare with")
    parser.add_argument("--manim", type=program, default=shutil.which("manim"), help="without it, films have no peer")
    parser.add_argument("--x-ite", metavar="FOLDER", help="that holds x_ite.min.js; without it, pages are left out")
    parser.add_argument("--bare", required=True)
    parser.add_argument("--bare-ode", help="without it, the workloads that need ODE are left out")
    parser.add_argument("--own-share", required=True)
    parser.add_argument("--coin", metavar="COMMAND", help="takes FILE TICKS [--render] and prints the same JSON")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--render", action="store_true", help="time frames also where Coin is not compared")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the scenes there")
    args = parser.parse_args()
    if unknown := set(args.names) - {*WAITS, "page", *WORKLOADS}:
        parser.error(f"no workload is named {', '.join(sorted(unknown))}")
    with_pages = "page" in args.names or (args.x_ite and not args.names)
    if with_pages and not args.x_ite:
        parser.error("pages need --x-ite")
    if with_pages and not has_browser():
        parser.error("pages need Chromium and Playwright, which ./quickstart test installs")

    print("In brackets: the other's figure divided by ours.\n")
    time_waits(args, [name for name in args.names or WAITS if name in WAITS])
    if with_pages:
        for script in "first_picture.mjs", "page_frames.mjs":
            subprocess.run(["node", Path(__file__).with_name(script), args.x_ite], check=True,
                           env=os.environ | {"VOBROUTE": args.vobroute})
    if names := [name for name in args.names or WORKLOADS if name in WORKLOADS]:
        print_table(args, names)


if __name__ == "__main__":
    main()
