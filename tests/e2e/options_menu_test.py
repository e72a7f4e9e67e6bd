"""A menu's settings and a bus, through saved games, recordings, rewinds and edits."""

import shutil

from support import SinewTest, main

GAME = """
    local input = sinew.input
    input.bind{ jump = "space" }
    music = sinew.audio.bus{ name = "music", paused = false }
    options = require("sinew.menu").new{
      save = "options",
      { "Music", type = "slider", value = 1, on_change = function(volume) music.volume = volume end },
      { "Jump", type = "binding", action = "jump" },
    }
    function sinew.update() options:update() end
    function state() return options.values.Music, music.volume, input.sources("jump")[1] end
    function sinew.quitting() print(state()) end
"""


class Options(SinewTest):
    def play(self, *keys, options=()):
        game = self.start("quest", "--headless", "--console", *options)
        for key in keys:
            game.send(f"sinew.input.press('{key}')\n:step 1\nsinew.input.release('{key}')\n:step 1")
        return game

    def setUp(self):
        super().setUp()
        self.write("quest/main.lua", GAME)
        self.assertEqual(self.play("left", "down", "return", "k").finish(), 0)

    def test_a_recording_replays_with_the_settings_that_it_began_with(self):
        game = self.play("left", options=["--record", "run.rec"])
        self.assertEqual(game.evaluate("state()"), "0.8\t0.8\tk")
        game.finish()
        shutil.rmtree(self.folder / "data")
        self.assertEqual(self.sinew("quest", "--headless", "--replay", "run.rec").stdout, "0.8\t0.8\tk\n")

    def test_an_edit_keeps_what_the_player_set_and_a_rewind_undoes_it(self):
        game = self.play("left", "down", "return", "j")
        game.evaluate("(function() before = music end)(), 1")
        self.write("quest/main.lua", GAME.replace("paused = false", "paused = true").replace('"Jump"', '"Leap"'))
        game.send(":reload\n:step 1")
        self.assertEqual(game.evaluate("music == before, music.paused, options[2][1], state()"), "true\ttrue\tLeap\t0.8\t0.8\tj")
        game.send(":rewind 9")
        self.assertEqual(game.evaluate("state()"), "0.9\t0.9\tk")


if __name__ == "__main__":
    main()
