"""The linter finds circles of calls between parts, in objects that a real compiler made."""

import sys
from pathlib import Path

from support import SINEW, SOURCE, SinewTest, main

sys.path.append(str(SOURCE / "tests/lint"))
import circles  # noqa: E402


def function(name, *callees):
    declarations = "".join(f"void {callee}(void);\n" for callee in callees)
    return f"{declarations}void {name}(void) {{ {' '.join(f'{callee}();' for callee in callees)} }}\n"


class Circles(SinewTest):
    def problems(self, sources, files=None):
        for name, code in sources.items():
            self.run_command("cc", "-c", self.write(name, code), "-o", name + ".o")
        return circles.problems_in({str(self.folder / (name + ".o")): name for name in sources}, files or sources)

    def test_one_way_calls_and_circles_inside_a_part_are_allowed(self):
        self.assertEqual(self.problems({
            "top/tick.c": function("tick", "fall", "bend", "abort"),
            "top/ragdoll/fall.c": function("fall", "rise", "bend"),
            "top/ragdoll/rise.c": function("rise", "fall"),
            "top/pose/bend.c": function("bend") + "static void tick(void) {}\nvoid relax(void) { tick(); }\n",
        }), [])

    def test_a_circle_is_shown_with_a_call_for_each_edge(self):
        [problem] = self.problems({
            "top/tick.c": function("tick", "fall"),
            "top/ragdoll/fall.c": function("fall", "bend"),
            "top/pose/bend.c": function("bend", "notify"),
            "top/events.c": function("notify"),
        })
        self.assertEqual(problem.splitlines(), [
            "a circle of calls: top/ragdoll -> top/pose -> top -> top/ragdoll",
            "  top/ragdoll/fall.c uses bend of top/pose/bend.c",
            "  top/pose/bend.c uses notify of top/events.c",
            "  top/tick.c uses fall of top/ragdoll/fall.c",
        ])

    def test_every_circle_is_found_also_through_data(self):
        sources = {
            "a/a.c": function("a", "b"), "b/b.c": function("b", "a"),
            "c/c.c": "int table[2] = {1};\n" + function("c", "d"), "d/d.c": "extern int table[];\nvoid d(void) { table[0]++; }",
        }
        self.assertEqual(len(self.problems(sources)), 2)
        [problem] = self.problems(sources, files=["d/d.c"])
        self.assertIn("d/d.c uses table of c/c.c", problem)

    def test_every_source_in_the_checked_folders_is_read(self):
        objects = circles.objects_of(SOURCE, Path(SINEW).parent)
        sources = {str(path.relative_to(SOURCE)) for top in circles.FOLDERS for path in (SOURCE / top).rglob("*.c")}
        self.assertEqual(set(objects.values()), sources)
        self.assertIn(("bindings/physics", "bindings/support"), circles.calls_between_parts(objects))


if __name__ == "__main__":
    main()
