"""Navigation meshes in the cache and in packs, and agents through rewinds, saves and exports."""

import shutil

from levels import Level
from live_game import LiveGame, LiveTest
from support import main

GAME = """
    level = sinew.scene("level.glb")
    map = sinew.navmesh{ from = level }
    guard = sinew.character{ model = require("sinew.mannequin"), position = { 0, 0, -4 } }
    walker = map:agent(guard, { speed = 3 })
    walker.goal = { 0, 0, 4 }
    function sinew.quitting() print(sinew.hash(), #map:path({ 0, 0, -4 }, { 0, 0, 4 })) end
"""


class Navigation(LiveTest):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache/sinew/navmeshes"
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        self.write("game/main.lua", GAME)
        self.export()

    def export(self, wall=0, width=6, **properties):
        level = Level()
        level.box("Floor", (0, -0.5, 0), (12, 1, 12))
        level.box("Wall", (wall, 1, 0), (width, 2, 0.4))
        level.empty("Near", (0, 0, -2), **properties)
        level.empty("Far", (0, 0, 2))
        self.write("game/level.glb", level.binary())

    def outcome(self):
        return self.sinew("run", "game", "--headless", "--ticks", 120, "--threads", 1).stdout

    def test_a_mesh_is_cached_and_a_damaged_cache_is_baked_again(self):
        first = self.outcome()
        entry, = self.cache.iterdir()
        whole, written = entry.read_bytes(), entry.stat().st_mtime_ns
        self.assertEqual((self.outcome(), entry.stat().st_mtime_ns), (first, written))
        for damaged in (b"", whole[:100], whole[:200] + b"\xff" * 8 + whole[208:]):
            entry.write_bytes(damaged)
            self.assertEqual((self.outcome(), entry.read_bytes()), (first, whole))

    def test_a_pack_carries_its_mesh(self):
        self.write("game/main.lua", GAME + 'print("started")')
        self.assertNotIn("started", self.sinew("pack", "game", "-o", "packed").stdout)
        expected = self.outcome()
        shutil.rmtree(self.cache)
        self.assertEqual(self.run_command(self.folder / "packed", "--headless", "--ticks", 120).stdout, expected)
        self.assertFalse(self.cache.exists())

    def test_packing_leaves_no_file_that_the_game_opens_as_it_starts(self):
        self.write("game/main.lua", GAME + """
            for _, mode in ipairs{ "a", "a+", "w" } do io.open(mode .. ".log", mode):write("started"):close() end
            assert(io.open("settings.log", "a+"):read("a") == "")""")
        self.assertNotIn("did not start", self.sinew("pack", "game", "-o", "packed").stderr)
        self.assertEqual(list((self.folder / "game").glob("*.log")), [])

    def test_agents_rewind_and_go_on_through_a_save(self):
        game = self.play(GAME, "--threads", 1)
        game.do(":step 150")
        expected = game.value("sinew.hash()")
        game.do(":rewind 100", ":step 50")
        self.assertEqual(game.save("level = ", "lives = 3 level = "), "")
        game.do(":step 50")
        self.assertEqual(game.value("sinew.hash()"), expected)

    def test_an_export_bakes_the_mesh_again(self):
        game = self.play(GAME, "--threads", 1)
        game.do(":step 30")
        self.export(wall=5)
        self.assertEqual(game.do(":reload", ":step 160"), "")
        self.assertEqual(game.value("#map:path({ 0, 0, -4 }, { 0, 0, 4 }), walker.state"), "2 arrived")

    def test_properties_make_links(self):
        self.export(width=12, jump_to="Far")
        game = self.play(GAME, "--threads", 1)
        self.assertEqual(game.value("map:path({ 0, 0, -4 }, { 0, 0, 4 }) ~= nil, map:path({ 0, 0, 4 }, { 0, 0, -4 })"), "true nil")
        self.export(jump_to="Fra")
        self.assertIn('node "Near": jump_to names "Fra", and there is no such node', game.do(":reload"))

    def test_each_copy_of_a_room_links_its_own_nodes_and_rides_its_own_lift(self):
        def export(**properties):
            level = Level()
            for x in -20, 0:
                room = level.empty(f"Room{x}", (x, 0, 0))
                level.box("Floor", (0, -0.5, -3.5), (6, 1, 5), parent=room)
                level.box("Gallery", (0, 1, 3.5), (6, 2, 5), parent=room)
                level.keys(level.box("Lift", (0, -0.1, 0), (2, 0.2, 1.95), parent=room), "translation", [0, 2, 4, 6],
                           [(0, y, 0) for y in (-0.1, -0.1, 1.9, 1.9)])
                level.empty("Bottom", (0, 0, -1.6), parent=room, ride_to="Top", **properties)
                level.empty("Top", (0, 2, 1.6), parent=room)
            self.write("game/level.glb", level.binary())

        export(lift="Lift")
        game = LiveGame(self, GAME.replace("goal = { 0, 0, 4 }", "goal = { 0, 2, 4 }"), "--threads", 1)
        game.do(":step 180")
        self.assertEqual(game.value("walker.state, walker.lift == level:get('Room0/Lift').body"), "riding true")
        game.do(":step 160")
        world = game.value("sinew.hash()")
        game.do(":rewind 150", ":step 150")
        self.assertEqual(game.value("sinew.hash()"), world)
        self.assertEqual(game.value("walker.state, ('%.1f'):format(guard.position.y)"), "arrived 2.0")
        for properties, words in ({}, "ride_to needs the property lift"), ({"lift": "Floor"}, '"Floor" cannot move'):
            export(**properties)
            self.assertIn(words, game.do(":reload"))

    def test_a_character_that_does_not_suit_its_mesh_gets_a_warning(self):
        self.write("game/main.lua", GAME.replace("position = { 0, 0, -4 }", "scale = 2, position = { 0, 0, -4 }"))
        self.assertIn("give it the radius of", self.sinew("run", "game", "--headless", "--ticks", 1).stderr)


if __name__ == "__main__":
    main()
