-- Where the difference between two runs must not be merged. A module may turn what a top level gave it into working
-- data, and go on from there. An edit to the start of such work does not fit its middle, so the whole piece of work
-- keeps its live state, and the report says so.

local native = require("reload.native")
local pairing = require("reload.pairing")
local slots = require("reload.slots")
local titles = require("reload.titles")
local words = require("reload.words")

local each = native.next
local conflicts = {}

local function is_converted(was, live)
  return (type(was) == "number" or type(was) == "string") and type(live) == "table"
end

local function is_all_converted(old, live)
  for key, was in each, old do
    if not is_converted(was, rawget(live, key)) then return false end
  end
  return each(old) ~= nil
end

-- The piece of work is the outermost member of a list or set that leads to a table. Also gives the unedited file whose
-- closure stands between the two.
---@param pair reload.Pair
---@return reload.Pair
---@return reload.Code?
local function work_of(pair)
  local work, keeper, passed = pair, nil, nil
  while pair and pair.parent do
    passed = passed or type(pair.now) == "function" and titles.unedited_file_of(pair.now) or nil
    if type(pair.key) ~= "string" and not rawequal(pair.key, slots.METATABLE) then work, keeper = pair, passed end
    pair = pair.parent --[[@as reload.Pair]]
  end
  return work, keeper
end

---The member of a list or set that leads to a table, if it is no longer in its place.
---@param pair reload.Pair
---@return reload.Pair?
function conflicts.taken_member(pair)
  local work = work_of(pair)
  local holder = work.parent and type(work.key) ~= "string" and type(work.was) == "table" and work.parent.was
  return type(holder) == "table" and not rawequal(slots.get(holder, work.key), work.was) and work or nil
end

---@param merge reload.Merge
---@param pair reload.Pair
---@return reload.Pair? work
---@return string? title
local function find_conflict(merge, pair)
  local old, live = merge.old[pair.was], pair.target --[[@as table]]
  local work, keeper = work_of(pair)
  local is_under_way = keeper and slots.differences(merge.old[work.was], slots.copy(work.was))
  for key, now in pairs(merge.new[pair.now]) do
    local was = old[merge.old_of[key] or key]
    if not slots.is_holder(now) and not pairing.is_same(merge, was, now) then
      if is_converted(was, rawget(live, key)) or was == nil and is_all_converted(old, live) then
        return work, titles.of(pair, key)
      elseif keeper and is_under_way and not words.is_in_edited_file(key) then
        return work, "what the top level gave to " .. keeper.name
      end
    end
  end
end

---Finds the pairs that are to stay as they are.
---@param merge reload.Merge
---@param edited reload.Pair[]
---@return fun(pair: reload.Pair): boolean
function conflicts.find(merge, edited)
  local declined = {}
  for _, pair in ipairs(edited) do
    local work, title = nil, nil
    if pair.parent then work, title = find_conflict(merge, pair) end
    if work then
      declined[work] = true
      merge.report:warn("the edit to %s is not applied, because the game has already begun to work on it: :rerun",
        title or "a table")
    end
  end
  return function(pair)
    while pair and not declined[pair] do pair = pair.parent end
    return pair ~= nil
  end
end

---Whether the top level left a table in a list that the game has since emptied, as an entity waits to be sorted into
---systems. Whatever took it from there went by the fields that it had then.
---@param merge reload.Merge
function conflicts.is_processed(merge, value)
  if not merge.processed then
    merge.processed = {}
    for holder, copy in each, merge.old do
      if copy[1] ~= nil and type(holder) == "table" and rawget(holder, 1) == nil then
        for _, item in ipairs(copy) do
          if type(item) == "table" then merge.processed[item] = true end
        end
      end
    end
  end
  return merge.processed[value] == true
end

return conflicts
