"""Random saves to random games, judged against a fresh run of the edited game.

SINEW_RELOAD_GAMES sets how many games, for a longer run.
"""

import os
import random
import shutil

from generated_games import SAVE_TICK, Game
from live_game import LiveGame, LiveTest
from support import main

GAMES = int(os.environ.get("SINEW_RELOAD_GAMES", "80"))
LAST_TICK = 2 * SAVE_TICK


class OracleTest(LiveTest):
    def lay_out(self, game):
        shutil.rmtree(self.folder / "game", ignore_errors=True)
        for name, text in game.files().items():
            self.write(f"game/{name}", text)

    def test_a_saved_game_plays_as_a_fresh_one_or_the_report_says_why_not(self):
        needless_warnings = []
        for seed in range(GAMES):
            chance = random.Random(seed)
            game, edits, touches_load, said = Game(chance), [], False, ""
            self.lay_out(game)
            live = self.play({}, "--threads", 1)
            self.assertEqual(live.do(f":step {SAVE_TICK}"), "")
            for _ in range(chance.randint(1, 3)):
                game, names, is_read_by_load = game.edited(chance.randint(1, 3))
                edits, touches_load = edits + [names], touches_load or is_read_by_load
                self.lay_out(game)
                said += live.do(":reload")
            played_on = live.do(f":step {LAST_TICK - SAVE_TICK}", "print(digest())")
            replayed = live.do(":seek 0", f":step {LAST_TICK}", "print(digest())")
            fresh = LiveGame(self, {}, "--threads", 1)
            expected = fresh.do(f":step {LAST_TICK}", "print(digest())")
            for each in (live, fresh):
                each.running.finish()

            with self.subTest(seed=seed, edits=edits, said=said):
                self.assertIn(f"ticks={LAST_TICK}", expected)
                if touches_load:
                    self.assertRegex(said, "warning: sinew.load .*:rerun")
                else:
                    self.assertEqual(played_on, expected)
                    self.assertEqual(replayed, expected)
                    needless_warnings += [(seed, edits, said)] if said else []
        self.assertLessEqual(len(needless_warnings), GAMES // 20, needless_warnings)


if __name__ == "__main__":
    main()
