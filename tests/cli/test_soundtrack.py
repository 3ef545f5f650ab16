"""Sound files, and the sound of films and of the window."""
import array
import math
import shutil
import subprocess
import unittest

from sound_support import EPOCH, RATE, SoundCase, amplitude, channels_of, heard, onset, tone, wav
from support import NO_OPENGL, TIMEOUT, environment, x3d
from window_support import WindowCase

SMALL = ("--size", "32x32", "--renderer", "cairo")
SHAPE = "<VobBox fill='red'/>"
needs_ffmpeg = unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")


def clip(url, start=0):
    return f"<Sound spatialize='false' minFront='99' minBack='99'><AudioClip url='\"{url}\"' startTime='{EPOCH + start}'/></Sound>"


class FileCase(SoundCase):
    def ffmpeg(self, *arguments, program="ffmpeg"):
        return subprocess.run([program, "-v", "error", *arguments], cwd=self.folder, timeout=TIMEOUT, check=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout


@needs_ffmpeg
class Films(FileCase):
    def setUp(self):
        super().setUp()
        self.write("click.wav", wav([0.8 * math.sin(i / 3) for i in range(200)]))
        self.write("a.x3d", x3d(SHAPE + clip("click.wav", 2)))

    def streams(self, name):
        return self.ffmpeg("-show_entries", "stream=codec_type", "-of", "csv=p=0", name, program="ffprobe").decode().split()

    def click_time(self, name):
        """After the first picture."""
        starts = self.ffmpeg("-show_entries", "stream=start_time", "-of", "csv=p=0", name, program="ffprobe").split()
        left, _ = channels_of(self.ffmpeg("-i", name, "-f", "s16le", "-ar", str(RATE), "-"))
        return onset(left) + float(starts[1]) - float(starts[0])

    def test_a_click_at_2_s_is_within_a_frame_of_it(self):
        for name in "a.mp4", "a.webm":
            for start in 0, 1:
                with self.subTest(name=name, start=start):
                    self.vobroute("render", "a.x3d", "-o", name, "--from", start, "--to", 2.5, *SMALL)
                    self.assertEqual(self.streams(name), ["video", "audio"])
                    self.assertAlmostEqual(self.click_time(name), 2 - start, delta=1 / 60)

    def test_a_pipe_gets_the_sound_too(self):
        for kind in "mp4", "webm":
            for end, streams in ((2.5, ["video", "audio"]), (1.5, ["video"])):
                done = self.vobroute("render", "a.x3d", "-o", "-", "--format", kind, "--from", 1, "--to", end, *SMALL, encoding=None)
                self.write("piped", done.stdout)
                self.assertEqual(self.streams("piped"), streams)
                if len(streams) > 1:
                    self.assertAlmostEqual(self.click_time("piped"), 1, delta=1 / 30)

    def test_a_silent_film_has_no_track(self):
        self.write("b.x3d", x3d(SHAPE))
        for name in "a", "b":
            self.vobroute("render", f"{name}.x3d", "-o", f"{name}.mp4", "--to", 1, *SMALL)
        self.assertEqual(self.streams("a.mp4"), ["video"])
        self.assertEqual((self.folder / "a.mp4").read_bytes(), (self.folder / "b.mp4").read_bytes())

    def test_the_sound_is_the_same_at_any_frame_rate(self):
        self.write("a.x3d", x3d(SHAPE + heard(f"<BiquadFilter>{tone(300, 0.5, 'DEF=%r' % 'O')}</BiquadFilter>") + """
            <TimeSensor DEF='T' loop='true'/><ScalarInterpolator DEF='F' key='0 0.31 1' keyValue='100 900 100'/>
            <ROUTE fromNode='T' fromField='fraction_changed' toNode='F' toField='set_fraction'/>
            <ROUTE fromNode='F' fromField='value_changed' toNode='O' toField='frequency'/>"""))
        tracks = set()
        for rate in 1, 7, 30:
            self.vobroute("render", "a.x3d", "-o", "a.mp4", "--to", 1, "--fps", rate, *SMALL)
            tracks.add(self.ffmpeg("-i", "a.mp4", "-f", "s16le", "-"))
        self.assertEqual(len(tracks), 1)


class Files(FileCase):
    def setUp(self):
        super().setUp()
        self.write("tone.wav", wav([0.5 * math.sin(2 * math.pi * 1000 * i / 48000) for i in range(24000)], 48000))

    def convert(self, name, *options):
        self.ffmpeg("-y", "-i", "tone.wav", *options, name)
        self.write("probe.x3d", x3d(clip(name)))
        if "needs libsndfile" in self.vobroute("render", "probe.x3d", "-o", "probe.wav", "--to", 0.1).stderr:
            self.skipTest("needs libsndfile")

    def test_a_range_is_a_part_of_the_whole_and_needs_no_opengl_and_no_ffmpeg(self):
        whole, _ = self.listen(clip("tone.wav", 0.05) + heard(f"<Delay delayTime='0.07'>{tone(333)}</Delay>"), seconds=0.3)
        done = self.vobroute("render", "a.x3d", "-o", "-", "--format", "wav", "--from", 0.11, "--to", 0.25, encoding=None,
                             env=environment(PATH="", **NO_OPENGL))
        self.assertTrue(channels_of(done.stdout[44:])[0] == whole[4851:11025])

    def test_a_clip_starts_and_ends_between_ticks_and_is_resampled(self):
        left, _ = self.listen(clip("tone.wav", 0.01), seconds=0.6)
        self.assert_samples(left[:441] + left[22491:], [0] * 4000)
        self.assert_samples(left[443:], [0.5 * math.sin(2 * math.pi * 1000 * i / RATE) for i in range(2, 22000)], 2e-4)

    @needs_ffmpeg
    def test_compressed_formats(self):
        for name, *options in (("a.ogg",), ("a.opus",), ("a.flac", "-sample_fmt", "s32"), ("a.mp3",), ("a.aiff",),
                               ("b.mp3", "-id3v2_version", "0"), ("b.aiff", "-af", "pan=3c|c0=c0|c1=0.5*c0|c2=1.5*c0")):
            with self.subTest(name):
                self.convert(name, *options)
                left, _ = self.listen(clip(name, 0.05))
                self.assertAlmostEqual(onset(left), 0.05, delta=0.002)
                self.assert_spectrum(left[4410:], {1000: 0.5, 1100: 0}, 0.04)

    @needs_ffmpeg
    def test_a_file_that_cannot_be_decoded_is_named_and_the_rest_plays(self):
        self.convert("a.ogg")
        self.write("cut.ogg", (self.folder / "a.ogg").read_bytes()[:200])
        self.write("text.mp3", "no sound at all")
        for name, fault in (("cut.ogg", "is damaged"), ("text.mp3", "holds no WAV, Ogg, FLAC or MP3")):
            left, _ = self.settled(clip(name) + clip("tone.wav"), warning=f"{name} {fault}")
            self.assert_spectrum(left, {1000: 0.5})

    @needs_ffmpeg
    def test_a_file_that_is_cut_short_plays_as_far_as_it_goes(self):
        self.convert("a.flac")
        self.write("cut.flac", (self.folder / "a.flac").read_bytes()[:-500])
        self.assert_spectrum(self.settled(clip("cut.flac"), warning="only a part of cut.flac plays")[0], {1000: 0.5})

    @needs_ffmpeg
    def test_an_mp3_that_breaks_off_is_named(self):
        self.convert("a.mp3", "-b:a", "128k")
        whole = (self.folder / "a.mp3").read_bytes()
        self.write("bad.mp3", whole[:3000] + b"noise" * 400 + whole[5000:])
        self.write("a.x3d", x3d(clip("bad.mp3")))
        self.assertIn("only a part of bad.mp3 plays", self.vobroute("render", "a.x3d", "-o", "a.wav", "--to", 0.1).stderr)

    @needs_ffmpeg
    def test_seconds_in_memory_add_up_to_their_limit(self):
        self.convert("a.flac")
        for name in "tone.wav", "a.flac":
            left, _ = self.listen(clip("tone.wav") + clip("a.flac", 9) + clip(name), "--max-sound-seconds", 1, warning="--max-sound-seconds")
            self.assert_spectrum(left[4410:], {1000: 0.5})


class Window(WindowCase):
    def test_it_plays(self):
        file = self.folder / "sound.raw"
        self.env = {**self.env, "SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(file)}
        self.play(heard(tone(1000)))

        def has_tone():
            data = file.read_bytes() if file.exists() else b""
            left = array.array("f", data[:len(data) // 8 * 8][-8 * 441:])[0::2]
            return len(left) == 441 and abs(amplitude(left, 1000) - 0.25) < 0.001
        self.until(has_tone, "the tone")
        self.quit()


if __name__ == "__main__":
    unittest.main()
