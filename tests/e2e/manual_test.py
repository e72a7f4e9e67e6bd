"""The manual's complete examples run, and its links lead somewhere."""

import re

from support import SOURCE, SinewTest, main

PAGES = sorted([*SOURCE.glob("*.md"), *SOURCE.glob("docs/**/*.md")])
FILE_BLOCK = re.compile(r"^```lua\n(-- ([\w/]+\.lua)\n.*?)^```", re.MULTILINE | re.DOTALL)
ANY_BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", ANY_BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(SinewTest):
    def test_complete_examples_run(self):
        """A block that starts with a file's name is that file, in a folder that the page's later blocks share."""
        ran = 0
        for page in PAGES:
            for number, (code, name) in enumerate(FILE_BLOCK.findall(page.read_text()), 1):
                path = self.write(f"{page.stem}/{name}", code.encode())
                with self.subTest(page=page.name, block=number):
                    if name == "main.lua":
                        self.assertEqual(self.sinew(path, "--headless", "--ticks", 300, "--fps", 30).stderr, "")
                        ran += 1
                    elif name.endswith("_test.lua"):
                        self.sinew("test", path)
        self.assertGreater(ran, 0)

    def test_links_lead_to_files_and_headings(self):
        broken = []
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "", ANY_BLOCK.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.name}: {path}#{anchor}")
        self.assertEqual(broken, [])


if __name__ == "__main__":
    main()
