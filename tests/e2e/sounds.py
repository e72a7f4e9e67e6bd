"""Sound files from the formats' own encoders, and a font whose kerning is only in its GPOS table."""

import array
import io
import math
import random
import struct
import subprocess
import tempfile
import wave
from pathlib import Path

RATE, AMPLITUDE = 48000, 0.25
FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")

# Each takes its options, and then a WAV file and its own.
ENCODERS = {
    "mp3": lambda wav, out: ["lame", "--quiet", wav, out],
    "flac": lambda wav, out: ["flac", "--silent", "--channel-map=none", wav, "-o", out],
    "opus": lambda wav, out: ["opusenc", "--quiet", wav, out],
    "ogg": lambda wav, out: ["oggenc", "--quiet", wav, "-o", out],
}


def tone(hertz, frames):
    return [AMPLITUDE * math.sin(i * math.tau * hertz / RATE) for i in range(frames)]


def noise(frames):
    generator = random.Random(frames)
    return [generator.uniform(-AMPLITUDE, AMPLITUDE) for _ in range(frames)]


def encode(kind, channels, *options):
    """The channels are lists of samples, in the order of a WAV file."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = f"{folder}/in.wav", f"{folder}/out.{kind}"
        with wave.open(source, "wb") as file:
            file.setparams((len(channels), 2, RATE, 0, "NONE", ""))
            file.writeframes(array.array("h", (round(32767 * sample) for frame in zip(*channels) for sample in frame)))
        program, *arguments = ENCODERS[kind](source, result)
        subprocess.run([program, *options, *arguments], check=True, capture_output=True)
        return Path(result).read_bytes()


def decode_vorbis(data):
    """Its channels, as lists of samples."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.ogg").write_bytes(data)
        subprocess.run(["oggdec", "--quiet", "in.ogg"], cwd=folder, check=True)
        with wave.open(io.BytesIO(Path(folder, "in.wav").read_bytes())) as file:
            samples, count = array.array("h", file.readframes(file.getnframes())), file.getnchannels()
    return [[sample / 32767 for sample in samples[channel::count]] for channel in range(count)]


def amplitude_at(samples, hertz):
    """One term of the Fourier series."""
    turns = (sample * complex(math.cos(phase := i * math.tau * hertz / RATE), math.sin(phase)) for i, sample in enumerate(samples))
    return 2 * abs(sum(turns)) / len(samples)


def font_without(*tables):
    """DejaVu Sans has the same kerning in `kern` and in `GPOS`. A table is hidden by changing its name's last letter."""
    font = FONT.read_bytes()
    for name in tables:
        font = font.replace(name, name[:3] + bytes([name[3] - 1]), 1)
    return font


def font_with_kern_table(table, *hidden):
    font = font_without(*hidden)
    font += bytes(-len(font) % 4)
    entry = font.index(b"kern")
    return font[:entry + 8] + struct.pack(">2I", len(font), len(table)) + font[entry + 16:] + table


def media_game():
    """The files of a game that prints what it measures of each kind."""
    files = {f"tone.{kind}": encode(kind, [tone(440, 12345)]) for kind in ENCODERS}
    return files | {"gpos.ttf": font_without(b"kern"), "kern.ttf": font_without(b"GPOS"), "main.lua": """
        for _, kind in ipairs{ "mp3", "flac", "opus", "ogg" } do print(sinew.audio.duration("tone." .. kind)) end
        for _, font in ipairs{ "gpos.ttf", "kern.ttf" } do
          print(sinew.gfx.text_size("AVATAR To Ty, Véÿ ГА", { font = font, size = 512 }))
        end
    """}
