-- A variable keeps its live value unless the edit changed the value that the top level gives it.
--
-- Each run leaves a baseline: a copy of every table and closure it built. After a save, what the new run built is
-- paired with what the last one did, and only the differences between the two baselines are written into the live
-- tables and variables.

local code = require("reload.code")
local conflicts = require("reload.conflicts")
local counters = require("reload.counters")
local lists = require("reload.lists")
local moves = require("reload.moves")
local native = require("reload.native")
local pairing = require("reload.pairing")
local Report = require("reload.report")
local shared = require("reload.shared")
local slots = require("reload.slots")
local titles = require("reload.titles")
local words = require("reload.words")

local each, is_index, is_same, title_of = native.next, slots.is_index, pairing.is_same, titles.of
local values = {}

local globals, loaded = _G, _G.package.loaded

---@class reload.Change a value that the edit has changed
---@field pair reload.Pair that holds it
---@field key any nil for the items of a list
---@field title string
---@field was any
---@field now any
---@field is_code boolean whether it is a function

---@class reload.Merge: reload.Pairing
---@field report reload.Report
---@field left_by_once table<string, any>
---@field losses reload.Loss[]
---@field successors table<function, function> for functions that are gone from their files
---@field absorbed table<any, true>
---@field cells table<lightuserdata, [function, integer]> from a fresh variable to the live one that it is
---@field changes reload.Change[]
---@field followed reload.Store[] the copies that have all taken the new value
---@field shifts reload.Shift[]
---@field dropped table<table, string> what was taken out of a list or a set, and the warning if it is still in use
---@field new_methods { class: table, name: string, method: function, title: string }[]
---@field renamed table<table, table<string, string>> fields, from the new name to the old
---@field chunks reload.Execution[] of the new run
---@field spellings table<string, string> strings that the edit has renamed, from the old to the new
---@field ids table<table, { field: string, first: integer, id: any }> records whose live id is not the run's
---@field members reload.Pair[] those of lists and sets that the edit has changed, and that the game has taken out
---@field counts table<string, integer> by name, where counters of ids are to stand
---@field processed table<table, true>? see conflicts.is_processed
---@field names table<any, table<any, true>>? see names_of

---The names that the new run holds a value by. A place in a list counts as the name 0.
---@param self reload.Merge
---@return table<any, true>
function values.names_of(self, now)
  if not self.names then
    self.names = {}
    for _, copy in each, self.new do
      for key, value in each, copy do
        if type(value) == "table" and self.new[value] then
          self.names[value] = self.names[value] or {}
          self.names[value][type(key) == "string" and key or 0] = true
        end
      end
    end
  end
  return self.names[now] or {}
end

---@param self reload.Merge
---@param pair reload.Pair
---@param is_additive boolean? it only adds to what the game has done, and so could not have changed that
local function note_change(self, pair, key, verb, value, is_additive)
  local title = title_of(pair, key) or "a table"
  if not is_additive then
    self.changes[#self.changes + 1] = { pair = pair, key = key, title = title, is_code = type(value) == "function" }
  end
  if verb then self.report:note(verb, rawequal(pair.now, loaded) and "module " .. tostring(key) or title) end
end

local function has_one_name(self, now)
  local names = values.names_of(self, now)
  return each(names, (each(names))) == nil
end

-- The game may have put a table of its own where the top level's was: a new player, or an emptied queue.
---@param self reload.Merge
---@param pair reload.Pair
---@return table|function
local function live_one(self, pair)
  if not pair.parent or type(pair.key) ~= "string" or type(pair.was) ~= "table" then return pair.was end
  local successor = slots.get(live_one(self, pair.parent), self.old_key(pair.parent.now, pair.key))
  if type(successor) ~= "table" or rawequal(successor, pair.was) or self.new[successor] then return pair.was end
  local twin = self.new_of[successor] -- some queues are two lists that change places
  local is_free = not self.old[successor] or twin and #self.new[pair.now] > 0 and has_one_name(self, twin)
  local is_like = rawequal(debug.getmetatable(successor), debug.getmetatable(pair.was))
  return is_free and is_like and has_one_name(self, pair.now) and successor or pair.was
end

-- A list or a set, as of listeners.
local function is_collection(source)
  for key, value in each, source do
    if type(key) == "string" or is_index(key) and not slots.is_holder(value) then return false end
  end
  return each(source) ~= nil
end

local merge_table

-- The top level and the game may both add to a list that whichever came first has made. Returns whether it is so.
---@param self reload.Merge
---@param pair reload.Pair
local function merge_shared_collection(self, pair, key, live, was, now)
  if type(live) ~= "table" or not is_collection(live) then return false end
  local child = { was = live, now = now or {}, parent = pair, key = key }
  local is_new = was == nil and type(now) == "table" and self.new[now] and not self.old_of[now]
  if is_new and is_collection(self.new[now]) then
    local known = {}
    for member, value in pairs(live) do
      if is_index(member) and self.absorbed[value] then known[#known + 1] = value end
      if self.absorbed[member] then known[member] = value end
    end
    self.old[live] = known
    pairing.extend(self, { child })
    merge_table(self, child, live, known, self.new[now])
    return true
  end
  if now ~= nil or not rawequal(was, live) or not self.old[was] or self.new_of[was] then return false end
  if not is_collection(self.old[was]) or not slots.differences(self.old[was], slots.copy(live)) then return false end
  merge_table(self, child, live, self.old[was], { [slots.METATABLE] = debug.getmetatable(live) })
  return true
end

local function is_generated_id(key) return is_index(key) or type(key) == "string" and key:find("%d$") end

---Notes what the walk of the heap must look for.
---@param self reload.Merge
---@param pair reload.Pair
local function note_consequences(self, pair, key, was, now)
  local member = type(key) == "table" and key or type(key) ~= "string" and was
  if now == nil and type(member) == "table" and self.old[member] and not self.new_of[member] then
    self.dropped[member] = title_of(pair) or "a table"
  elseif type(now) == "function" and self.new[now] and not self.old_of[now] and moves.is_gone(was) then
    self.successors[was] = now
  elseif was == nil and type(now) == "function" and type(key) == "string" and type(pair.was) == "table" then
    local title = title_of(pair, key) or key
    self.new_methods[#self.new_methods + 1] = { class = self.old[pair.was], name = key, method = now, title = title }
  end
end

---Writes one value that differs between the two runs.
---@param self reload.Merge
---@param pair reload.Pair
local function assign(self, pair, target, key, live_key, was, now)
  local live = slots.get(target, live_key)
  if was ~= nil and rawequal(self.left_by_once[key], was) then return end
  if type(target) == "table" and merge_shared_collection(self, pair, key, live, was, now) then return end
  if self.ids[pair.now] and self.ids[pair.now].field == key then return end
  if counters.move(self, target, live_key, live, was, now) then
    return note_change(self, pair, key, "changed", now, true)
  end
  if was ~= nil and self.spellings[was] == now and now ~= nil and live ~= was then return end
  if was == nil and type(live) == "table" and type(now) == "table" and words.is_moved(key) then
    return self.report:note("moved", key)
  end
  if (was == nil or now == nil) and type(key) == "string" and conflicts.is_processed(self, target) then
    self.report:warn("the edit %s %s, but the game has already taken in %s as it was%s: :rerun",
      now == nil and "removes" or "adds", title_of(pair, key), title_of(pair) or "its table",
      now == nil and ", so it stays" or "")
    if now == nil then return end
  end

  local is_played = not (slots.are_identical(live, was) or type(live) == "userdata" and live == was)
  local verb = was == nil and "added" or now == nil and "removed" or "changed" ---@type string?
  if is_played and was == nil and type(now) == "table" and is_generated_id(key) then
    self.report:warn("the edit makes %s, but the game has made one since, which stays: :rerun", title_of(pair, key))
    return
  elseif is_played and now ~= nil and not slots.are_identical(live, self.old_of[now] or now) then
    local title = title_of(pair, key) or "a value"
    local from, to = Report.show(live), Report.show(now)
    self.report:reset(title, from ~= to and (" from %s to %s"):format(from, to) or "")
    verb = nil
  elseif is_played and now == nil and type(key) == "string" then
    self.losses[#self.losses + 1] = { name = key, was = was, live = live, holder = target }
  end
  note_consequences(self, pair, key, was, now)
  slots.set(target, live_key, now)
  local listener = (was == nil or now == nil) and titles.of_listener(key)
  if listener then self.report:note(now == nil and "removed" or "added", listener) end
  if slots.is_holder(key) then key, verb = nil, not listener and "changed" or nil end
  note_change(self, pair, key, verb, now == nil and was or now)
  self.changes[#self.changes].was, self.changes[#self.changes].now = was, now
end

local function has_moved_on(self, live)
  for _, value in each, self.old[live] do
    local copy = type(value) == "table" and self.old[value]
    if copy and slots.differences(copy, slots.copy(value)) then return true end
  end
end

-- A system that is added to a world is set up in the run's own copy of that world, which has none of today's entities.
---@param self reload.Merge
local function warn_of_old_surroundings(self, pair, item)
  for key, value in pairs(self.new[self.new_of[item] or item] or {}) do
    local live = type(key) == "string" and type(value) == "table" and self.old_of[value]
    if live and rawequal(value, pair.parent and pair.parent.now) and has_moved_on(self, live) then
      self.report:warn("what the edit adds to %s was set up without what the game has since put in %s: :rerun",
        title_of(pair), title_of(pair.parent) or "its owner")
    end
  end
end

---@param self reload.Merge
local function store_list(self, pair, list, before, after)
  local title, names = title_of(pair) or "a list", values.names_of(self, pair.now)
  self.shifts[#self.shifts + 1] = { names = names, list = list, before = before, after = after, title = title }
  lists.store(list, after)
end

-- Some lists hold their own length, and each item's place. Returns the keys that are dealt with.
---@param self reload.Merge
local function renumber(self, target, old, new, old_items, new_items, merged)
  local done, is_indexed = {}, #old_items + #new_items > 0
  for i, item in ipairs(old_items) do is_indexed = is_indexed and slots.is_holder(item) and old[item] == i end
  for i, item in ipairs(new_items) do
    is_indexed = is_indexed and slots.is_holder(item) and new[self.new_of[item] or item] == i
  end
  if is_indexed then
    for _, item in ipairs(old_items) do
      done[item], done[self.new_of[item] or item] = true, true
      rawset(target, item, nil)
    end
    for _, item in ipairs(new_items) do done[item] = true end
    for i, item in ipairs(merged) do rawset(target, item, i) end
  end
  for _, key in ipairs { "n", "size", "count", "length" } do
    if old[key] == #old_items and new[key] == #new_items then done[key] = true rawset(target, key, #merged) end
  end
  return done
end

---@param self reload.Merge
---@param pair reload.Pair
local function merge_records(self, pair, target, old, new, old_items, new_items, live_items)
  local is_played = not lists.are_equal(old_items, live_items)
  local place_field = is_played and lists.place_field(new, #new_items, self.new)
  local merged, added, removed, missing = lists.merge(old_items, new_items, live_items, place_field and true or false)
  local title = title_of(pair) or "a list"
  for _, item in ipairs(missing) do
    if self.new_of[item] then
      self.report:warn("the edit takes an item out of %s, but the game has already moved it: :rerun", title)
      if #added > 0 then return {} end -- what replaces it has no place either
    end
  end
  if place_field and (#removed > 0 or not lists.are_equal(old_items, table.move(new_items, 1, #old_items, 1, {}))) then
    self.report:warn("the edit renumbers the items of %s, to which the game has added its own: :rerun", title)
  end
  for _, item in ipairs(removed) do
    if type(item) == "table" and not self.new_of[item] then self.dropped[item] = title end
  end
  for i = #merged - #added + 1, place_field and #merged or 0 do
    if self.new[merged[i]] then rawset(merged[i], place_field, i) end
  end
  local is_queue = #live_items < #old_items or #live_items == 0 and words.is_drained(pair.key)
  for _, item in ipairs(#missing == 0 and not is_queue and rawequal(target, pair.was) and added or {}) do
    warn_of_old_surroundings(self, pair, item)
  end
  local is_shared = not rawequal(target, pair.was) or #live_items + #missing > #old_items
  store_list(self, pair, target, live_items, merged)
  local is_told = #added + #removed > 0
  for verb, items in pairs { added = added, removed = removed } do
    for _, item in ipairs(items) do
      local listener = titles.of_function(item)
      if listener then self.report:note(verb, listener) else is_told = false end
    end
  end
  note_change(self, pair, nil, not is_told and "changed" or nil, added[1] or removed[1], is_shared)
  return renumber(self, target, old, new, old_items, new_items, merged)
end

local function has_any_identity(items)
  for _, item in ipairs(items) do
    if lists.has_identities { item } then return true end
  end
end

-- Returns the keys that are dealt with, or nil if the items are to be merged one by one, like fields.
---@param self reload.Merge
---@param pair reload.Pair
local function merge_list(self, pair, target, old, new)
  local old_length, new_length, live_length = lists.length(old), lists.length(new), lists.length(target)
  if not (old_length and new_length) then return nil end
  local old_items, new_items = lists.items(old, old_length), lists.items(new, new_length, self.old_of)
  local is_unchanged = old_length == new_length
  for i = 1, is_unchanged and old_length or 0 do is_unchanged = is_unchanged and is_same(self, old[i], new[i]) end
  if is_unchanged then return {} end
  local live_items = live_length and lists.items(target, live_length)
  if lists.has_identities(old_items) and lists.has_identities(new_items) then
    return live_items and merge_records(self, pair, target, old, new, old_items, new_items, live_items)
  end
  if old_length == new_length and has_any_identity(new_items) then return nil end
  local is_played = not (live_items and lists.are_equal(old_items, live_items))
  if is_played and #(live_items or {}) < old_length and words.is_cleared_by_index(pair.key) then return nil end
  local merged, is_late, title = nil, nil, title_of(pair) or "a list"
  if is_played and live_items then merged, is_late = lists.merge_plain(old_items, new_items, live_items) end
  if is_late then self.report:warn("the edit changes items that the game has already taken from %s: :rerun", title) end
  if is_played and not merged then self.report:reset(title, "") end
  store_list(self, pair, target, live_items or {}, merged or new_items)
  note_change(self, pair, nil, (merged or not is_played) and "changed" or nil)
  return {}
end

-- Whether a table is of names for the numbers from 1 up, or from 0.
local function is_enumeration(copy)
  local seen, count, last = {}, 0, 0
  for key, value in each, copy do
    if type(key) ~= "string" or math.type(value) ~= "integer" or value < 0 or seen[value] then return false end
    seen[value], count, last = true, count + 1, math.max(last, value)
  end
  return count > 1 and last == count - (seen[0] and 1 or 0)
end

local function is_renumbered(old, new)
  for name, number in each, is_enumeration(old) and is_enumeration(new) and old or {} do
    if new[name] and new[name] ~= number then return true end
  end
end

---@param self reload.Merge
---@param pair reload.Pair
function merge_table(self, pair, target, old, new)
  local done, renamed, is_claimed = merge_list(self, pair, target, old, new), self.renamed[pair.now] or {}, {}
  if is_renumbered(old, new) then
    self.report:warn("the edit renumbers %s, and the numbers that the game holds stay: :rerun", title_of(pair))
  end
  local function is_open(key) return not (done and (done[key] or is_index(key))) end
  for key, old_key in pairs(renamed) do
    is_claimed[old_key] = true
    rawset(target, key, rawget(target, old_key))
    rawset(target, old_key, nil)
    local is_method = type(new[key]) == "function" -- of which each subclass may have a copy
    self.report:note("renamed", (is_method and old_key or title_of(pair, old_key)) .. " to " .. key)
  end
  for key, was in pairs(old) do
    if is_open(key) and not is_claimed[key] and new[self.new_of[key] or key] == nil then
      assign(self, pair, target, key, key, was, nil)
    end
  end
  for key, now in pairs(new) do
    local live_key = self.old_of[key] or key
    local was = old[renamed[key] or live_key]
    local numbered = self.ids[now]
    if is_open(key) and numbered and numbered.first == key and numbered.id ~= key and numbered.id then
      if not self.old_of[now] then assign(self, pair, target, key, numbered.id, nil, now) end -- an index by id
    elseif is_open(key) and not is_same(self, was, now) then
      assign(self, pair, target, key, live_key, was, now)
    end
  end
end

---@param self reload.Merge
local function differs(self, old, new)
  local old_of, count = self.old_of, 0
  for key, now in each, new do
    local was = old[old_of[key] or key]
    if not (type(now) == "string" and was == now) and not is_same(self, was, now) then return true end
    count = count + 1
  end
  for _ in each, old do count = count - 1 end
  return count ~= 0
end

---@param self reload.Merge
---@param pair reload.Pair
---@param settled table<lightuserdata, true> variables of either run that have been dealt with
---@param is_declined fun(pair: reload.Pair): boolean
local function merge_variables(self, pair, settled, is_declined)
  local was, now = pair.was, pair.now --[[@as function]]
  local old, new = self.old[was], self.new[now]
  for i = 1, math.huge do
    local name, value = debug.getupvalue(now, i)
    if not name then break end
    local fresh = debug.upvalueid(now, i)
    local is_open = not settled[fresh] and not (name == "_ENV" and rawequal(value, globals))
    local old_name = is_open and self.old_key(now, name)
    local place = old_name and slots.place_of(was --[[@as function]], old_name)
    local live = place and debug.upvalueid(was --[[@as function]], place)
    if live and not settled[live] then
      settled[live], settled[fresh] = true, true
      self.cells[fresh] = live ~= fresh and { was, place } or nil
      if old_name ~= name then self.report:note("renamed", old_name .. " to " .. name) end
      if not is_same(self, old[old_name], new[name])
        and not (is_declined(pair) and titles.unedited_file_of(now)) then
        assign(self, pair, was, name, old_name, old[old_name], new[name])
      end
    end
  end
end

-- A field is renamed if its name is gone, and the text has the new name as often as it had the old.
---@param self reload.Merge
---@param pair reload.Pair
---@param seeds reload.Pair[]
local function find_renamed_fields(self, pair, seeds)
  local old, new, gone = self.old[pair.was], self.new[pair.now], {}
  for key in each, old do gone[key] = type(key) == "string" and new[key] == nil or nil end
  if not each(gone) or rawequal(pair.now, loaded) then return end
  for key, now in pairs(new) do
    for old_key in pairs(type(key) == "string" and old[key] == nil and gone or {}) do
      local was = old[old_key]
      local is_like = is_same(self, was, now) or type(was) == type(now) and self.old[was] and self.new[now]
      if is_like and not is_collection(self.old[was] or {}) and words.is_renamed(old_key, key) then
        self.renamed[pair.now] = self.renamed[pair.now] or {}
        self.renamed[pair.now][key], gone[old_key] = old_key, nil
        seeds[#seeds + 1] = { was = was, now = now, parent = pair, key = key }
        break
      end
    end
  end
end

---@param last reload.Run
---@param this reload.Run
---@return reload.Pair[]
local function seeds_of(last, this, old, new)
  local seeds, values_of_files, earlier = {}, {}, {}
  for _, chunk in ipairs(last.chunks) do
    earlier[chunk.code] = earlier[chunk.code] or {}
    table.insert(earlier[chunk.code], chunk)
  end
  for _, chunk in ipairs(this.chunks) do
    local was = table.remove(earlier[chunk.code] or {}, 1) or {}
    seeds[#seeds + 1] = { was = was.window, now = chunk.window }
    local title = chunk.code.name:match("([^/.]*)[^/]*$")
    values_of_files[#values_of_files + 1] = { was = was.value, now = chunk.value, title = title }
  end
  table.move(values_of_files, 1, #values_of_files, #seeds + 1, seeds)
  local written = native.copy(last.writes)
  for holder in each, this.writes do written[holder] = true end
  for holder in pairs(written) do
    old[holder] = shared.outcome(last.writes[holder], this.writes[holder])
    new[holder] = shared.outcome(this.writes[holder], last.writes[holder])
    local title
    for name, value in each, globals do title = rawequal(value, holder) and name or title end
    seeds[#seeds + 1] = { was = holder, now = holder, title = title }
  end
  return table.move(this.links, 1, #this.links, #seeds + 1, seeds)
end

---Writes what the edit changed into the live state.
---@param last reload.Run
---@param this reload.Run
---@param spellings table<string, string>
---@return reload.Merge
function values.merge(last, this, spellings)
  local old, new, renames = native.copy(last.baseline), native.copy(this.baseline), {}
  for _, chunk in ipairs(this.chunks) do
    local edit = chunk.code.edit
    renames[chunk.code.id] = edit and each(edit.renames) and edit.renames or nil
  end
  local function old_key(now, key)
    local in_file = each(renames) and type(now) == "function" and renames[code.file_of(native.tag_of(now))]
    return in_file and in_file[key] or key
  end
  local self = pairing.new(old, new, old_key) --[[@as reload.Merge]]
  self.report, self.absorbed, self.left_by_once = this.report, last.absorbed or {}, this.left_by_once or {}
  self.cells, self.changes, self.dropped, self.new_methods, self.renamed = {}, {}, {}, {}, {}
  self.chunks, self.members, self.shifts, self.followed = this.chunks, {}, {}, {}
  self.losses, self.successors, self.spellings, self.ids, self.counts = {}, {}, spellings, {}, {}
  pairing.extend(self, seeds_of(last, this, old, new))
  moves.recall_tables(self)
  moves.pair_by_name_alone(self)

  local edited = {}
  for _, pair in ipairs(self.pairs) do -- which grows, as renamed fields lead to more
    if type(pair.now) == "table" and differs(self, old[pair.was], new[pair.now]) then
      local seeds = {}
      edited[#edited + 1] = pair
      find_renamed_fields(self, pair, seeds)
      pairing.extend(self, seeds)
    end
  end
  for _, pair in ipairs(edited) do pair.target = live_one(self, pair) end
  local is_declined, changed = conflicts.find(self, edited), table.move(edited, 1, #edited, 1, {})
  for _, pair in ipairs(self.pairs) do
    local is_changed = type(pair.now) == "function" and differs(self, old[pair.was], new[pair.now])
    if is_changed then changed[#changed + 1] = pair end
  end
  counters.prepare(self, changed)
  for _, pair in ipairs(edited) do
    if not is_declined(pair) then
      self.members[#self.members + 1] = conflicts.taken_member(pair)
      merge_table(self, pair, pair.target, old[pair.was], new[pair.now])
    end
  end
  local settled = {}
  for _, pair in ipairs(self.pairs) do
    if type(pair.now) == "function" then merge_variables(self, pair, settled, is_declined) end
  end
  moves.carry_values(self, settled)
  moves.remember_tables(self, last)
  if self.changes[1] then values.names_of(self) end -- before settling puts the live tables in the baseline
  for _, link in ipairs(this.links) do
    if link.set and not is_same(self, link.was, link.now) then link.set(link.now) end
  end
  return self
end

return values
