-- Brings an edit of a list into the live one, which the game may have changed too.

local native = require("reload.native")
local slots = require("reload.slots")

local each, is_index = native.next, slots.is_index
local lists = {}

local PLAIN_KINDS = { number = true, string = true, boolean = true, vec3 = true, quat = true }

---How many items a table has, or nil if there are gaps between them.
---@return integer?
function lists.length(source)
  local count, last = 0, 0
  for key in each, source do
    if is_index(key) then count, last = count + 1, math.max(last, key) end
  end
  return count == last and count or nil
end

---@param translate table? replacements for the items
---@return any[]
function lists.items(source, length, translate)
  local items = {}
  for i = 1, length do
    local item = rawget(source, i)
    items[i] = translate and translate[item] or item
  end
  return items
end

function lists.are_equal(a, b)
  for i = 1, math.max(#a, #b) do
    if not slots.are_identical(a[i], b[i]) then return false end
  end
  return true
end

---Whether every item has an identity, as a number or a vector has not.
function lists.has_identities(items)
  for _, item in ipairs(items) do
    local kind = type(item) == "userdata" and getmetatable(item) or type(item)
    if PLAIN_KINDS[kind] then return false end
  end
  return true
end

local function count_items(items)
  local counts = {}
  for _, item in ipairs(items) do
    if item == item then counts[item] = (counts[item] or 0) + 1 end
  end
  return counts
end

-- Parts a list into the items that the other has too, and the rest.
local function part(items, other)
  local counts, common, rest = count_items(other), {}, {}
  for i, item in ipairs(items) do
    if (counts[item] or 0) > 0 then counts[item], common[#common + 1] = counts[item] - 1, item else rest[i] = item end
  end
  return common, rest
end

-- The items that both runs made take their new order, in the places that they have.
local function reorder(live, order)
  local present = part(order, live)
  local counts, next_item = count_items(present), 1
  for i, item in ipairs(live) do
    if (counts[item] or 0) > 0 then
      counts[item], live[i], next_item = counts[item] - 1, present[next_item], next_item + 1
    end
  end
end

---Takes out of `live` what the edit took out, and puts what it added after the item that it follows in the file.
---@param at_end boolean whether to put new items last instead
---@return any[] merged
---@return any[] added
---@return any[] removed
---@return any[] missing those removed that `live` did not have
function lists.merge(old, new, live, at_end)
  local old_order, gone = part(old, new)
  local new_order, arrivals = part(new, old)
  local removed, added = {}, {}
  for _, item in pairs(gone) do removed[#removed + 1] = item end
  local _, staying = part(live, removed)
  local _, absent = part(removed, live)
  local kept, missing = {}, {}
  for _, item in pairs(staying) do kept[#kept + 1] = item end
  for _, item in pairs(absent) do missing[#missing + 1] = item end
  if not lists.are_equal(old_order, new_order) then reorder(kept, new_order) end

  local START, present, in_old = {}, count_items(kept), count_items(old)
  local after, anchor = { [START] = {} }, START
  for i, item in ipairs(new) do
    if arrivals[i] ~= nil and (in_old[item] or not present[item]) then
      after[anchor] = after[anchor] or {}
      table.insert(after[anchor], item)
      added[#added + 1] = item
    elseif present[item] and not at_end then
      anchor = item
    end
  end
  local merged = {}
  local function append(items) table.move(items, 1, #items, #merged + 1, merged) end
  if not at_end then append(after[START]) end
  for _, item in ipairs(kept) do
    merged[#merged + 1] = item
    if after[item] then append(after[item]) after[item] = nil end
  end
  if at_end then append(after[START]) end
  return merged, added, removed, missing
end

local function slice(items, first, last) return table.move(items, first, last, 1, {}) end

---For a list of plain values that the game has changed: what it should hold if the game has only taken items off one
---end, if it has only appended and the edit only adds or only removes, or if the edit only appends.
---@return any[]? merged
---@return boolean? is_late whether the edit changes items that the game has taken
function lists.merge_plain(old, new, live)
  local taken = #old - #live
  if taken > 0 and lists.are_equal(slice(old, taken + 1, #old), live) then
    if lists.are_equal(slice(old, 1, taken), slice(new, 1, taken)) then return slice(new, taken + 1, #new) end
    if #live > 0 and lists.are_equal(slice(new, #new - #live + 1, #new), live) then return live, true end
    return slice(new, taken + 1, #new), true
  end
  local only_adds_or_removes = #part(old, new) == math.min(#old, #new) and #old ~= #new
  if taken < 0 and only_adds_or_removes and lists.are_equal(old, slice(live, 1, #old)) then
    return table.move(live, #old + 1, #live, #new + 1, slice(new, 1, #new))
  end
  if #new > #old and #old > 0 and lists.are_equal(old, slice(new, 1, #old)) then
    return table.move(new, #old + 1, #new, #live + 1, slice(live, 1, #live))
  end
  if taken > 0 and lists.are_equal(slice(old, 1, #live), live) then
    local is_late = not lists.are_equal(slice(old, #live + 1, #old), slice(new, #new - taken + 1, #new))
    return slice(new, 1, #new - taken), is_late
  end
end

---@param items any[]
function lists.store(target, items)
  for key in each, target do
    if is_index(key) and key > #items then rawset(target, key, nil) end
  end
  for i, item in ipairs(items) do rawset(target, i, item) end
end

---The field in which every item of a list has its own place in it.
---@param baseline reload.Baseline
---@return string?
function lists.place_field(copy, length, baseline)
  for _, key in ipairs(length > 0 and { "id", "index" } or {}) do
    local holds = true
    for i = 1, length do holds = holds and baseline[copy[i]] ~= nil and baseline[copy[i]][key] == i end
    if holds then return key end
  end
end

return lists
