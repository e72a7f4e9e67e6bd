-- All that the reloader remembers of the game. It hangs from this one table, so that a walk of the heap can tell
-- what the game holds from what is only remembered.

---@class reload.Asset
---@field stamp integer
---@field loaders fun(path: string)[]

---@class reload.Unwatched a file that the game has read in a way that a save cannot repeat
---@field name string
---@field reader string the function that read it
---@field bytes string?

---@class reload.State
local state = {
  ---@type reload.Run[] the latest of each: the main file's, and those of the modules that were required later
  runs = {},
  ---@type reload.Run? the one under way
  current = nil,
  ---@type table<string, reload.Code> by file name
  codes = {},
  code_count = 0,
  ---@type table<string, string>? by path: while a tuned value is applied, the texts that the game is running
  pinned = nil,
  ---@type table<string, reload.Asset> by path
  assets = {},
  ---@type reload.Watch[]
  watches = {},
  ---@type table<string, reload.Unwatched> by path
  unwatched = {},
  ---@type table<string, true> the paths of files that the game itself writes
  written = {},
  ---@type table<string, string> by path: what has been said of scripts that are empty and watched files that are gone
  absent = {},
  ---@type table<string, reload.Loss> by name: variables that recent saves have taken out
  cut_values = {},
  ---@type table<string, reload.Cut> likewise
  cut_tables = {},
  is_loading = false,
  ---@type table<any, integer> of those that top levels made: a fingerprint of what each started with
  coroutines = setmetatable({}, { __mode = "k" }),
  ---@type table<string, any> Sinew's own modules, which run only once
  built_ins = {},
  ---@type table<string, string> their texts
  built_in_texts = {},
  ---@type table<string, reload.Ran> by "sinew.load" or "sinew.once"
  ran_at_start = { ["sinew.load"] = {}, ["sinew.once"] = {} },
  ---@type reload.Ran by the `sinew.once` of a module that the save under way has brought in
  ran_in_save = {},
}

return state
