-- Counts and ids that both the top level and the game advance. A count moves by as much as the edit adds to it, and a
-- record that the edit adds takes its id after those that the game has given out.

local native = require("reload.native")
local slots = require("reload.slots")
local words = require("reload.words")

local each = native.next
local counters = {}

---Whether two runs left a number different only by counting it more or less often.
function counters.is_one(holder, name, live, was, now)
  if not (math.type(live) and math.type(was) and math.type(now)) then return false end
  if words.is_only_counted(name, type(holder) == "function" or rawequal(holder, _G)) then return true end
  return math.type(live + was + now) == "integer" and words.is_counter(name, "+") and not words.is_given_by_edit(name)
end

local function is_id_name(key)
  return type(key) == "string" and (key:find("^_*[ug]?u?id$") or key:find("_id$") or key:find("%lI[dD]$"))
end

-- The records of a run by their ids, and the field that has those: one whose values differ, and end at the counter's.
---@param baseline reload.Baseline
---@return table<integer, table>?
---@return string?
local function find_numbered(baseline, count)
  local by_field = {}
  for holder, copy in each, baseline do
    for key, id in each, type(holder) == "table" and copy or {} do
      if math.type(id) == "integer" and by_field[key] ~= false and is_id_name(key) then
        local records = by_field[key] or {}
        by_field[key] = id <= count and not records[id] and records
        records[id] = holder
      end
    end
  end
  for field, records in pairs(by_field) do
    if records and (records[count] or records[count - 1]) then return records, field end
  end
end

---@param merge reload.Merge
local function give_ids(merge, name, live, was, now)
  local records, field = find_numbered(merge.new, now)
  local is_given_out = records or find_numbered(merge.old, was) or words.is_returned(name)
  local offset = records and not records[now] and -1 or 0 -- the counter may hold the next id, and not the last
  local count = live
  for id, record in pairs(records or {}) do
    ---@cast field string
    if merge.old_of[record] then
      merge.ids[record] = { field = field, first = id, id = rawget(merge.old_of[record], field) }
    else
      count = count + 1
      merge.ids[record] = { field = field, first = id, id = count + offset }
      rawset(record, field, count + offset)
    end
  end
  if is_given_out and not records and now > was then
    merge.report:warn("the edit takes a number from %s that the game has given out since: :rerun", name)
  end
  -- An id that has been given out must not be given again.
  if is_given_out and not words.is_counter(name, "-") then merge.counts[name] = math.max(count, live + now - was) end
end

---Finds the counters that the game has advanced, and renumbers the new records that took ids from them.
---@param merge reload.Merge
---@param changed reload.Pair[]
function counters.prepare(merge, changed)
  local seen = {}
  for _, pair in ipairs(changed) do
    local old, target = merge.old[pair.was], pair.target or pair.was
    for name, now in pairs(merge.new[pair.now]) do
      local was = math.type(now) == "integer" and not seen[name] and old[name]
      local live = was and was ~= now and slots.get(target, name)
      if math.type(live) == "integer" and live ~= was and counters.is_one(target, name, live, was, now) then
        seen[name] = true
        give_ids(merge, name, live, was, now)
      end
    end
  end
end

---Moves a counter. Returns whether it is one.
---@param merge reload.Merge
function counters.move(merge, target, name, live, was, now)
  if not counters.is_one(target, name, live, was, now) then return false end
  slots.set(target, name, live == was and now or merge.counts[name] or live + now - was)
  return true
end

return counters
