"""What the command-line tests share: running the program, scratch folders and reading PNGs."""
import os
import pty
import resource
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("VOBROUTE", TOP / "vobroute")).resolve())
TIMEOUT = 120
NO_OPENGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}


def x3d(body, version="4.0"):
    """A whole XML file around the body, whose first line is line 2."""
    return f"<X3D profile='Full' version='{version}'><Scene>\n{body}\n</Scene></X3D>\n"


def wrl(body):
    """A whole VRML97 file around the body, whose first line is line 2."""
    return f"#VRML V2.0 utf8\n{body}\n"


def environment(**changes):
    """Ours without a display, with these variables set."""
    kept = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return {**kept, **changes}


def file_size_limit(size):
    """For preexec_fn: writing past `size` bytes fails, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def small_stack():
    """For preexec_fn: the call stack is 1 MB."""
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))


def png(rows, *chunks):
    """The bytes of a PNG with these rows of (r, g, b) or (r, g, b, a), and further (name, data) chunks."""
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6 if len(rows[0][0]) == 4 else 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows))
    parts = [(b"IHDR", header), *chunks, (b"IDAT", pixels), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data)) for name, data in parts)


class Picture:
    """An 8-bit RGB or RGBA PNG. picture[x, y] is (r, g, b), from the top left."""

    def __init__(self, path):
        data = Path(path).read_bytes()
        assert data[:8] == b"\x89PNG\r\n\x1a\n", f"{path} is no PNG"
        self.width, self.height, depth, kind, _, _, interlace = struct.unpack(">IIBBBBB", data[16:29])
        assert depth == 8 and kind in (2, 6) and not interlace
        self.step = 4 if kind == 6 else 3
        packed, at = b"", 8
        while at < len(data):
            size, name = struct.unpack(">I4s", data[at:at + 8])
            if name == b"IDAT":
                packed += data[at + 8:at + 8 + size]
            at += size + 12
        raw, stride = zlib.decompress(packed), self.width * self.step + 1
        self.rows, above = [], bytes(stride - 1)
        for y in range(self.height):
            above = self._unfilter(raw[y * stride], bytearray(raw[y * stride + 1:(y + 1) * stride]), above)
            self.rows.append(above)

    def _unfilter(self, method, row, above):
        if method == 0:
            return row
        if method == 2 and not any(row):
            return above
        for i, up in enumerate(above):
            left, corner = (row[i - self.step], above[i - self.step]) if i >= self.step else (0, 0)
            if method == 4:
                guess = left + up - corner
                base = min((left, up, corner), key=lambda near, guess=guess: abs(guess - near))
            else:
                base = (left, up, (left + up) // 2)[method - 1]
            row[i] = (row[i] + base) & 255
        return row

    def __getitem__(self, place):
        x, y = place
        return tuple(self.rows[y][x * self.step:x * self.step + 3])

    def alpha(self, x, y):
        return self.rows[y][x * 4 + 3] if self.step == 4 else 255

    def pixels(self):
        return [self[x, y] for y in range(self.height) for x in range(self.width)]

    def unlike(self, other):
        """The places where two RGBA pictures differ by more than rounding, or on an edge by more than two samples."""
        def on_edge(picture, x, y):
            return len({picture.rows[row][4 * column:4 * column + 4].hex() for row in range(max(y - 1, 0), min(y + 2, self.height))
                        for column in range(max(x - 1, 0), min(x + 2, self.width))}) > 1

        def differs(x, y):
            ours, theirs = ([*(part * each.alpha(x, y) // 255 for part in each[x, y]), each.alpha(x, y)] for each in (self, other))
            apart = max(abs(a - b) for a, b in zip(ours, theirs))
            return apart > 3 and (apart > 130 or not (on_edge(self, x, y) or on_edge(other, x, y)))
        return [(x, y) for y, (ours, theirs) in enumerate(zip(self.rows, other.rows)) if ours != theirs
                for x in range(self.width) if ours[4 * x:4 * x + 4] != theirs[4 * x:4 * x + 4] and differs(x, y)]


class Case(unittest.TestCase):
    """Each test gets an empty folder, self.folder, in which the program runs."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="vobroute-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def vobroute(self, *arguments, status=0, **options):
        """Runs the program and checks its exit status. The result has .stdout and .stderr, as strict UTF-8."""
        options = {"cwd": self.folder, "env": environment(), "stdin": subprocess.DEVNULL,
                   "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
        done = subprocess.run([PROGRAM, *map(str, arguments)], timeout=TIMEOUT, check=False, **options)
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stdout}\n{done.stderr}")
        self.assertNotIn("Sanitizer", str(done.stderr))
        return done

    def on_terminal(self, *arguments, status=0):
        """The bytes that the program shows on a terminal, of which there must be under 4096."""
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb", buffering=0) as screen:
            self.vobroute(*arguments, stdout=screen, stderr=screen, status=status)
            screen.write(b"\0")
            shown = b""
            while not shown.endswith(b"\0"):
                shown += terminal.read(4096)
            return shown[:-1]

    def render(self, scene, *arguments):
        """The Picture that `render` makes of a scene file. Unless a renderer is named it is OpenGL's, and the
        rasterizer, if it takes the frame, must give the same."""
        is_named = "--renderer" in arguments
        self.vobroute("render", scene, "-o", "rendered.png", *arguments, *([] if is_named else ["--renderer", "gl"]))
        picture = Picture(self.folder / "rendered.png")
        if is_named:
            return picture
        plain = subprocess.run([PROGRAM, "render", scene, "-o", "rasterized.png", *map(str, arguments)], cwd=self.folder,
                               env=environment(**NO_OPENGL), timeout=TIMEOUT, capture_output=True, check=False)
        self.assertNotIn(b"Sanitizer", plain.stderr)
        if plain.returncode != 0:
            self.assertIn(b"no OpenGL", plain.stderr)
        else:
            unlike = picture.unlike(Picture(self.folder / "rasterized.png"))
            self.assertLessEqual(len(unlike), picture.width * picture.height // 500, f"the rasterizer differs at {unlike[:9]}")
        return picture

    def assert_colour(self, actual, expected, within=3):
        self.assertTrue(all(abs(a - b) <= within for a, b in zip(actual, expected)), f"{actual} is not {expected}")

    def assert_same_picture(self, actual, expected, within=0):
        """assertEqual would take minutes to describe how two lists of pixels differ."""
        self.assertEqual((actual.width, actual.height), (expected.width, expected.height))
        for ours, theirs in zip(actual.pixels(), expected.pixels()):
            self.assert_colour(ours, theirs, within)
