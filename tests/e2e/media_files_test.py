"""MP3, FLAC and Opus, in a game's folder and in its pack, and the kerning of fonts."""

import re
import struct

from sounds import AMPLITUDE, RATE, amplitude_at, decode_vorbis, encode, font_with_kern_table, font_without, media_game, noise, tone
from support import SinewTest, main

RUN = ["--headless", "--ticks", 0]


class Sounds(SinewTest):
    def frames_in(self, name, data, code=0):
        self.write(f"quest/{name}", data)
        self.write("quest/main.lua", f"print(sinew.audio.duration('{name}') * {RATE})")
        result = self.sinew("quest", *RUN, code=code)
        return result.stderr if code else round(float(result.stdout))

    def packed(self, name, data):
        """The Ogg file that a pack has in its place."""
        self.write(f"{name}-game/{name}", data)
        self.write(f"{name}-game/main.lua", "")
        self.sinew("pack", f"{name}-game", "-o", "game")
        pack = (self.folder / "game").read_bytes()
        first = re.search(rb"OggS\x00\x02.{22}\x01vorbis", pack, re.DOTALL).start()
        last = pack.index(b"OggS\0\4", first)
        segments = pack[last + 27:last + 27 + pack[last + 26]]
        return pack[first:last + 27 + len(segments) + sum(segments)]

    def test_each_lasts_exactly_as_long_as_its_source_in_a_pack_too(self):
        for name, content in media_game().items():
            self.write(f"quest/{name}", content)
        output = self.sinew("quest", *RUN).stdout
        self.assertEqual([round(float(line) * RATE) for line in output.splitlines()[:4]], [12345] * 4)
        self.assertNotIn("sndfile", self.sinew("pack", "quest", "-o", "game").stdout)
        self.assertEqual(self.run_command("./game", *RUN).stdout, output)

    def test_a_pack_has_each_channel_as_ogg_vorbis(self):
        for kind in ("mp3", "flac", "opus"):
            left, right = decode_vorbis(self.packed(f"a.{kind}", encode(kind, [tone(440, 9600), tone(1000, 9600)])))
            heard = [amplitude_at(side, hertz) for side in (left, right) for hertz in (440, 1000)]
            for found, wanted in zip(heard, (AMPLITUDE, 0, 0, AMPLITUDE)):
                self.assertAlmostEqual(found, wanted, delta=0.02, msg=kind)
        [mono] = decode_vorbis(self.packed("mono.flac", encode("flac", [tone(440, 9600)])))
        self.assertAlmostEqual(amplitude_at(mono, 440), AMPLITUDE, delta=0.02)

    def test_surround_sound_is_folded_by_the_weights_of_rfc_7845(self):
        weights = {300: (0.529, 0), 500: (0, 0.529), 700: (0.374, 0.374), 60: (0.374, 0.374), 1100: (0.458, 0.265), 1300: (0.265, 0.458)}
        for kind in ("flac", "opus"):
            sides = decode_vorbis(self.packed(f"a.{kind}", encode(kind, [tone(hertz, 24000) for hertz in weights])))
            for hertz, pair in weights.items():
                for side, weight in zip(sides, pair):
                    self.assertAlmostEqual(amplitude_at(side, hertz) / AMPLITUDE, weight, delta=0.04, msg=(kind, hertz))

    def test_a_pack_is_about_as_large_as_its_sounds(self):
        channels = [noise(3 * RATE), noise(3 * RATE + 1)]
        for kind, options, most in (("mp3", [], 1.3), ("opus", [], 1.3), ("flac", [], 0.2)):
            data = encode(kind, channels, *options)
            self.assertLess(len(self.packed(f"a.{kind}", data)), most * len(data), kind)

    def test_an_mp3_that_does_not_state_its_length_is_not_cut_short(self):
        data = encode("mp3", [noise(RATE // 2) + [0] * (2 * RATE)], "-V2", "-t")
        self.assertAlmostEqual(self.frames_in("a.mp3", data), 2.5 * RATE, delta=3 * 1152)  # the encoder's padding

    def test_tags_and_a_wrong_extension_change_nothing(self):
        self.assertEqual(self.frames_in("A.MP3", encode("mp3", [tone(440, 5000)], "--tt", "title", "--add-id3v2")), 5000)
        self.assertEqual(self.frames_in("a.ogg", encode("opus", [tone(440, 5000)])), 5000)

    def test_files_that_were_joined_play_whole(self):
        for kind, *options in (["mp3"], ["mp3", "-V2", "--tt", "title", "--add-id3v2"], ["opus"], ["flac"], ["flac", "--ogg"]):
            first, second = encode(kind, [noise(9000)], *options), encode(kind, [noise(20000)] * 2, *options)
            self.assertEqual(self.frames_in(f"a.{kind}", first + second + second + first), 58000, (kind, options))
        stated, unstated = encode("mp3", [noise(9000)]), encode("mp3", [noise(20000)], "-t")
        for data in stated + unstated, unstated + stated:
            self.assertEqual(self.frames_in("a.mp3", data), 9000 + self.frames_in("a.mp3", unstated))

    def test_flac_in_ogg_is_the_same_sound(self):
        plain, ogg = (decode_vorbis(self.packed("a.oga", encode("flac", [tone(440, 9600)], *options))) for options in ([], ["--ogg"]))
        self.assertEqual(len(ogg[0]), len(plain[0]))
        self.assertAlmostEqual(amplitude_at(ogg[0], 440), AMPLITUDE, delta=0.02)

    def test_what_cannot_be_played_whole_is_refused_by_name(self):
        flac, ogg, mp3 = encode("flac", [noise(RATE)]), encode("flac", [noise(RATE)], "--ogg"), encode("mp3", [noise(5000)])
        for name, data, reason in (("cut.flac", flac[:len(flac) // 2], "cut short"), ("rates.mp3", mp3 + encode("mp3", [noise(RATE)], "--resample", "32"), "48000 Hz and 32000 Hz"),
                                   ("cut.oga", ogg[:len(ogg) // 2], "cut short"),
                                   ("pointer.mp3", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
                                   ("text.mp3", b"no sound at all", "damaged"), ("sound.bin", flac, "named .mp3")):
            self.assertRegex(self.frames_in(name, data, code=1), f'"{name}": .*{reason}')
        self.assertIn("will not be able to play cut.flac", self.sinew("pack", "quest", "-o", "game").stderr)


class Fonts(SinewTest):
    def test_kerning_in_gpos_is_that_of_the_kern_table(self):
        for name, hidden in (("kern", [b"GPOS"]), ("gpos", [b"kern"]), ("none", [b"kern", b"GPOS"])):
            self.write(f"{name}.ttf", font_without(*hidden))
        self.write("main.lua", """
            for _, font in ipairs{ "kern.ttf", "gpos.ttf", "none.ttf" } do
              local widths = {}
              for first in ("AFLPTVWYfkrvy-Ä"):gmatch(utf8.charpattern) do
                for second in ("ATVYaeiloy.,é"):gmatch(utf8.charpattern) do
                  widths[#widths + 1] = sinew.gfx.text_size(first .. second, { font = font, size = 512 })
                end
              end
              print(table.concat(widths, " "))
            end
        """)
        kern, gpos, none = (line.split() for line in self.sinew(".", *RUN).stdout.splitlines())
        self.assertEqual(gpos, kern)
        self.assertNotEqual(gpos, none)

    def test_a_kern_table_may_outgrow_its_stated_length_and_gives_way_to_gpos(self):
        pairs = [(first, second) for first in range(3, 123) for second in range(3, 123)]  # the glyphs of ASCII, and more
        table = struct.pack(">9H", 0, 1, 0, (14 + 6 * len(pairs)) % 65536, 1, len(pairs), 0, 0, 0)
        table += b"".join(struct.pack(">HHh", *pair, -256) for pair in pairs)
        fonts = {"kern": font_with_kern_table(table, b"GPOS"), "none": font_without(b"kern", b"GPOS"),
                 "both": font_with_kern_table(table), "gpos": font_without(b"kern")}
        for name, font in fonts.items():
            self.write(f"{name}.ttf", font)
        self.write("main.lua", "".join(f'print((sinew.gfx.text_size("AVzy", {{ font = "{name}.ttf", size = 512 }})))' for name in fonts))
        kern, none, both, gpos = map(float, self.sinew(".", *RUN).stdout.split())
        self.assertAlmostEqual(none - kern, 3 * 256 * 512 / 2048, delta=1)
        self.assertEqual(both, gpos)


if __name__ == "__main__":
    main()
