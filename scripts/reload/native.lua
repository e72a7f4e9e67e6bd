---@meta
-- The parts of the reloader that are written in C, in bindings/host/reload/. This file only describes them.

local native = {}

---@class reload.Return the `return` that ends a file
---@field after integer the offset of the end of the keyword
---@field functions_before integer
---@field has_values boolean

---Describes a text that compiles.
---@param text string
---@param renames table<string, string>? names to take variables for
---@return reload.Function[] functions in the order they are written
---@return table<string, true> locals those of the top level, outside any block
---@return reload.Return?
---@return reload.Function top the top level
---@return reload.Declarations
function native.outline(text, renames) end

---The names and strings in some of a text's functions, leaving out the functions in those.
---@param text string
---@param offsets table<integer, true> of the functions; -1 is the top level
---@return table<string, integer> uses flags for how each is used
function native.mentions(text, offsets) end

---How often a name or a string occurs in a text.
---@param text string
---@param word string
---@return integer
function native.count_word(text, word) end

---Each use of a name as a field, in order.
---@param text string
---@return string[]
function native.list_fields(text) end

---@class reload.Shape the fields that a table constructor gives, or that a function gives to one variable
---@field keys table<string, true>
---@field file reload.Code? for copies.lua
---@field sets_up boolean? likewise: whether it is in a constructor
---@field list string[]? the same, once inspection.lua has needed them
---@field line integer
---@field is_made boolean whether the table is made there too
---@field function_offset integer? nil at the top level
---@field is_apart boolean? whether it is of a table that no copy goes to: see copies.lua

---One for each place where a field is given a value that does not come from its last.
---@param text string
---@param field string
---@return reload.Shape[]
function native.shapes(text, field) end

---@class reload.Summary of a function's own statements
---@field uses table<string, integer> by word: how it is used and how often, as in bindings/host/reload/mentions.c
---@field only_answers boolean whether it returns a value and assigns nothing
---@field stop integer where it ends in the text

---@param text string
---@return table<integer, reload.Summary> by where each function starts
function native.summarize(text) end

---@class reload.Flow where a function puts a value that it reads
---@field word string the name that it reads
---@field reads_variable boolean or else a field
---@field kind "field"|"local"|"variable"|"argument"|"return"|"limit" the last is of a `for` loop
---@field name string of the field or variable, of the function called, or of the one that returns
---@field position integer? of an argument
---@field receiver string? of the call, as `Enemy` is in `Enemy.hit(self, 1)`
---@field is_method_call boolean?
---@field callee string? the function that a field's table is written for
---@field is_plain boolean whether the value goes there as it is
---@field is_captured boolean? whether a closure uses the local
---@field function_offset integer
---@field line integer

---@param text string
---@param words table<string, any>
---@return reload.Flow[]
function native.flows(text, words) end

---How often the functions of a text give a value to a field.
---@param text string
---@param field string
---@return integer
function native.count_writes(text, field) end

---The tables, closures and engine objects that have one of the words as a key, a value or a variable's name.
---@param words table<string, any>
---@param roots any[]
---@param memory table the reloader's, which is left out
---@return any[]
function native.find_holders(words, roots, memory) end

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

---@class reload.Wanted
---@field files table<integer, true> by id
---@field first integer the serial of the first fresh value
---@field last integer
---@field roots any[] what the game holds, beyond its globals, its modules and the engine's own
---@field memory table the reloader's, which is walked last
---@field sought table<table, any> loses the keys that the game does not hold

---Walks everything reachable, as it will be after the replacements.
---@param replacements table
---@param wanted reload.Wanted
---@return function[] closures those of the files, and all fresh ones
---@return thread[] threads
---@return any[] holders whatever holds a function, or a value that has a replacement
---@return integer closures_in_game how many of the first list the game holds
---@return integer holders_in_game
function native.survey(replacements, wanted) end

---@param replacements table
---@param holders any[]
function native.swap(replacements, holders) end

---The fingerprints of engine objects that count by their contents, as shapes do.
---@type table<any, integer>
native.prints = {}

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

---@param path string
---@return string? bytes what is on trial, or else accepted, just as it is
function native.read_bytes(path) end

---@param name string within the game's folder
---@return string
function native.path_of(name) end

---@param value any
---@return boolean
function native.is_lua_function(value) end

---From now on adds the functions that are called to a set, or with nil, to none.
---@param ran reload.Ran?
---@return reload.Ran? previous
function native.note_calls(ran) end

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
---@param always boolean whether interception is always on for this one
---@return function
function native.intercept(original, handler, always) end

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
