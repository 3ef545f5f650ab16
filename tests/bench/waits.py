"""Times what an author waits for, as whole commands: films, a first picture, and a saved file."""
import argparse
import mmap
import os
import re
import shutil
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from films import FILMS, HEIGHT, RATE, SECONDS, WIDTH

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SIZE = f"{WIDTH}x{HEIGHT}"
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
RAW = ["-f", "rawvideo", "-pix_fmt", "yuv420p"]
Command = list[str]


def run(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def best_of(rounds: int, commands: dict[str, Command]) -> dict[str, float]:
    """They take turns, so that a busy spell hits them all."""
    turns = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(turn[name] for turn in turns) for name in commands}


def show(title: str, times: dict[str, float]) -> None:
    """Each time, and that divided by the first."""
    ours = next(iter(times.values()))
    print(f"{title}:", ", ".join(f"{name} {seconds:.3g} s" + (f" ({seconds / ours:.2f}×)" if i else "")
                                 for i, (name, seconds) in enumerate(times.items())), flush=True)


def similarity(film: str | Path, pictures: str) -> float:
    """SSIM in RGB, which is what a viewer gets."""
    graph = "[0]scale=flags=accurate_rnd+full_chroma_int,format=gbrp[a];[1]format=gbrp[b];[a][b]ssim"
    said = subprocess.run(["ffmpeg", "-i", str(film), "-framerate", str(RATE), "-i", pictures, "-lavfi", graph, "-f", "null", "-"],
                          check=True, capture_output=True, text=True).stderr
    return float(re.findall(r"All:([\d.]+)", said)[-1])


def encoder_options(render: Command) -> Command:
    """What that command tells ffmpeg between its input and its output, as a stand-in for ffmpeg notes it."""
    with tempfile.TemporaryDirectory() as folder:
        stand_in = Path(folder, "ffmpeg")
        stand_in.write_text('#!/bin/sh\nprintf "%s\\n" "$@" >"$0.words"\ncat >/dev/null\n')
        stand_in.chmod(0o755)
        subprocess.run(render, check=True, capture_output=True, env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"})
        words = stand_in.with_suffix(".words").read_text().splitlines()
    return words[words.index("-i") + 2:-1]


def film_commands(args: argparse.Namespace, scene: str, seconds: float) -> dict[str, Command]:
    """Also makes the frames that ffmpeg alone encodes: the very ones that it gets from us."""
    render = ["render", scene, "--size", SIZE, "--to", str(seconds), "-o"]
    run([args.vobroute, *render, "frame-%d.png"])
    run([*FFMPEG, "-i", "frame-%d.png", "-vf", "scale=out_color_matrix=bt709:flags=area", *RAW, "frames.yuv"])
    ours = [args.vobroute, *render, "ours.mp4"]
    commands = {"vobroute": ours,
                "ffmpeg alone": [*FFMPEG, *RAW, "-s", SIZE, "-r", str(RATE), "-i", "frames.yuv", *encoder_options(ours), "alone.mp4"]}
    return commands | ({"before": [args.before, *render, "before.mp4"]} if args.before else {})


def time_film(args: argparse.Namespace, name: str) -> None:
    Path("film.x3dv").write_text(FILMS[name].scene())
    Path("film.py").write_text(FILMS[name].manim())
    commands = film_commands(args, "film.x3dv", SECONDS)
    manim = [args.manim, "-r", f"{WIDTH},{HEIGHT}", "--fps", str(RATE), "--disable_caching", "film.py", "Film"]
    show(name, best_of(args.rounds, commands | ({"Manim": manim} if args.manim else {})))
    quality = f"    {Path('ours.mp4').stat().st_size:,} bytes, SSIM {similarity('ours.mp4', 'frame-%d.png'):.4f}"
    if args.before:
        quality += f"; before {Path('before.mp4').stat().st_size:,} bytes"
    if args.manim:
        film = shutil.copy(next(Path("media/videos").rglob("Film.mp4")), "manim.mp4")
        run([*manim, "--format", "png-sequence"])
        quality += f"; Manim {Path(film).stat().st_size:,} bytes, SSIM {similarity(film, 'media/images/film/Film/%04d.png'):.4f}"
    print(quality, flush=True)


def time_resting(args: argparse.Namespace) -> None:
    """The slide's film, with four times as long at rest around it."""
    Path("film.x3dv").write_text(FILMS["slide"].scene(moving=1 / 5))
    show("resting", best_of(args.rounds, film_commands(args, "film.x3dv", 5 * SECONDS)))


def time_jobs(args: argparse.Namespace) -> None:
    Path("film.x3dv").write_text(FILMS["tags"].scene())
    render = [args.vobroute, "render", "film.x3dv", "--size", SIZE, "--to", "1", "-o", "frame.png"]
    show("jobs", best_of(args.rounds, {"all cores": render, "one": [*render, "--jobs", "1"]}))


def time_first_picture(args: argparse.Namespace) -> None:
    render = ["render", str(EXAMPLES / "cards.x3d"), "-o", "cards.png"]
    commands = {"vobroute": [args.vobroute, *render], "with OpenGL": [args.vobroute, *render, "--renderer", "gl"]}
    show("picture", best_of(5 * args.rounds, commands | ({"before": [args.before, *render]} if args.before else {})))


def time_one_reload(program: str, display: str, screen: mmap.mmap) -> tuple[float, float]:
    """From the start of `play` to its picture on the screen, and from a save to the new one."""
    head, width, colors = struct.unpack_from(">I12xI56xI", screen)
    pixel = head + 12 * colors + 4 * (width * (HEIGHT // 4) + width // 2)
    talk = (EXAMPLES / "talk.x3d").read_text()

    def until_shown(color: str, start: float) -> float:
        while screen[pixel:pixel + 3] != bytes.fromhex(color)[::-1]:
            if time.perf_counter() > start + 20:
                raise TimeoutError(f"the window does not turn #{color}")
            time.sleep(0.001)
        return time.perf_counter() - start

    Path("talk.x3d").write_text(talk)
    start = time.perf_counter()
    with subprocess.Popen([program, "play", "talk.x3d"], env=os.environ | {"DISPLAY": display}) as player:
        try:
            cold, saves = until_shown("0d101a", start), []
            for i in range(1, 6):
                time.sleep(0.5 + i * 0.05)  # at all moments between two looks at the file
                Path("talk.x3d").write_text(talk.replace("#0d101a", f"#0d10{i}0"))
                saves.append(until_shown(f"0d10{i}0", time.perf_counter()))
        finally:
            player.terminate()
    return cold, sorted(saves)[2]


def time_reload(args: argparse.Namespace) -> None:
    screen_options = ["-screen", "0", f"{SIZE}x24", "-fbdir", ".", "-nolisten", "tcp"]
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset", *screen_options], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            display = ":" + server.stdout.readline().strip()
            with open("Xvfb_screen0", "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as screen:
                programs = [args.vobroute, *([args.before] if args.before else [])]
                turns = [[time_one_reload(each, display, screen) for each in programs] for _ in range(args.rounds)]
        finally:
            server.terminate()
    times = {"save": min(turn[0][1] for turn in turns), "start": min(turn[0][0] for turn in turns)}
    show("reload", times | ({"save before": min(turn[1][1] for turn in turns)} if args.before else {}))


def film_wait(name: str) -> Callable[[argparse.Namespace], None]:
    return lambda args: time_film(args, name)


WAITS = {name: film_wait(name) for name in FILMS} | {
    "resting": time_resting, "jobs": time_jobs, "picture": time_first_picture, "reload": time_reload}


def time_waits(args: argparse.Namespace, names: list[str]) -> None:
    """Each in an empty folder, so the programs' paths must be absolute."""
    home = Path.cwd()
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                WAITS[name](args)
            finally:
                os.chdir(home)
