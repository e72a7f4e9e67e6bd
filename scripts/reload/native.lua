---@meta
-- The parts of the reloader that are written in C, in bindings/host/reload/. This file only describes them.

local native = {}

---@class reload.Return the `return` that ends a file
---@field after integer the offset of the end of the keyword
---@field functions_before integer
---@field has_values boolean

---Describes a text that compiles.
---@param text string
---@return reload.Function[] functions in the order they are written
---@return table<string, true> locals those of the top level, outside any block
---@return reload.Return?
function native.outline(text) end

---@class reload.Chunk a compiled file. Its functions are numbered as written, and its top level is 0
local Chunk = {}

---@param index integer
---@return integer
function Chunk:parent(index) end

---The variable that a function's upvalue captures, or nothing past the last.
---@param index integer
---@param upvalue integer
---@return string? name
---@return integer owner the function that declares it, or -1 for the file's _ENV
---@return integer id unique in the chunk
function Chunk:variable(index, upvalue) end

---The top level for 0. For any other, a function that makes closures whose upvalues are all the file's _ENV.
---@param index integer
---@param chunk_name string
---@param tags table<integer, integer>
---@return function
function Chunk:load(index, chunk_name, tags) end

---@param dump string
---@param count integer of its functions, the top level included
---@return reload.Chunk
function native.read_chunk(dump, count) end

---Which function of which version of which file a value runs, or 0.
---@param value any
---@return integer
function native.tag_of(value) end

---Walks everything reachable, as it will be after the replacements. Serials from `first` to `last` are fresh.
---@param replacements table
---@param file_id integer
---@param first integer
---@param last integer
---@return function[] closures the file's, and all fresh ones
---@return thread[] threads
---@return any[] holders whatever holds a function, or a value that has a replacement
---@return table[] receivers older tables of the game's that hold something fresh
function native.survey(replacements, file_id, first, last) end

---@param replacements table
---@param holders any[]
function native.swap(replacements, holders) end

---A hash of a value's contents. An engine object counts as itself, or as the one it stands in for.
---@param value any
---@param stand_ins table
---@return integer
function native.fingerprint(value, stand_ins) end

---@param name string
---@param path string
---@return string? text what is on trial, or else accepted
function native.read_text(name, path) end

---@param path string
---@return integer stamp changes with each save of an asset
function native.read_stamp(path) end

---@return string
function native.game_folder() end

---Later objects have greater serials.
---@param value any
---@return integer
function native.serial(value) end

---@return integer
function native.next_serial() end

---Gives `new` the place of `old` in the order of `pairs`.
---@param new function
---@param old function
function native.take_serial(new, old) end

---Returns the state of math.random, and then sets it if one is given.
---@param state integer?
---@return integer
function native.random_state(state) end

---With a list, adds each new engine object to it and turns interception on. Without, stops both.
---@param list sinew.Object[]?
function native.collect_objects(list) end

---Destroys an engine object, and does nothing to any other value.
---@param value any
function native.destroy(value) end

---A function that calls `original`, or while interception is on, `handler(original, ...)`.
---@param original function
---@param handler function
---@return function
function native.intercept(original, handler) end

---Lua's own `next`: quick, and in an order that must not matter.
---@generic K, V
---@param source table<K, V>
---@param key K?
---@return K?, V?
function native.next(source, key) end

---A raw copy, or nothing if the table has more than `limit` keys.
---@param source table
---@param limit integer?
---@return table
function native.copy(source, limit) end

return native
