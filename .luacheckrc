std = "lua54"
max_line_length = 120
globals = { "sinew" }
self = false
exclude_files = { "build*/" }

-- Definitions have parameters and no bodies.
files["scripts/types"] = { unused = false, unused_args = false, max_comment_line_length = false }
files["scripts/reload/native.lua"] = { unused = false, unused_args = false }
